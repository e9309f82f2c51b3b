//===- Module.cpp - PTX as functions and instructions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/PTX/Module.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using ptx::Instruction;

const std::array<StringRef, PTXDirectives::Count> ptx::DirectiveNames = {
    ".maxntid",        ".reqntid",      ".reqnctapercluster",
    ".maxclusterrank", ".minnctapersm", ".maxnreg"};

bool Instruction::is(ArrayRef<StringRef> Names) const {
  return is_contained(Names, Opcode.split('.').first);
}

bool Instruction::has(ArrayRef<StringRef> Modifiers) const {
  return any_of(drop_begin(split(Opcode, '.')), [&](StringRef Part) {
    return is_contained(Modifiers, Part) ||
           is_contained(Modifiers, Part.split(':').first);
  });
}

StringRef Instruction::result() const {
  return Operands.empty() || Operands.front().starts_with("[") ||
                 is({"bra", "brx", "call"})
             ? ""
             : Operands.front();
}

ArrayRef<StringRef> Instruction::sources() const {
  return ArrayRef(Operands).drop_front(!result().empty());
}

StringRef Instruction::address() const {
  const auto *Found = find_if(
      Operands, [](StringRef Operand) { return Operand.starts_with("["); });
  return Found == Operands.end() ? "" : *Found;
}

static bool isInName(char C) {
  return isAlnum(C) || StringRef("_$%.").contains(C);
}

SmallVector<StringRef, 4> ptx::namesIn(StringRef Operand) {
  SmallVector<StringRef, 4> Names;
  while (!(Operand = Operand.drop_until(isInName)).empty()) {
    if (!isDigit(Operand.front()))
      Names.push_back(Operand.take_while(isInName));
    Operand = Operand.drop_while(isInName);
  }
  return Names;
}

StringRef ptx::calleeOf(const Instruction &Call) {
  const auto *Found = find_if(Call.Operands, [](StringRef Operand) {
    return !Operand.starts_with("(");
  });
  return Found == Call.Operands.end() ? "" : *Found;
}

static std::string withoutCommentsAndStrings(StringRef Text) {
  std::string Bare = Text.str();
  for (size_t I = 0; (I = Text.find_first_of("/\"", I)) != StringRef::npos;) {
    size_t End = I;
    if (Text[I] == '"') {
      for (++End; End < Text.size() && Text[End] != '"';)
        End += 1 + (Text[End] == '\\');
      ++End;
    } else if (Text.substr(I).starts_with("//")) {
      End = Text.find('\n', I);
    } else if (Text.substr(I).starts_with("/*")) {
      End = std::min(Text.find("*/", I + 2), Text.size()) + 2;
    }
    End = std::min(End, Text.size());
    std::fill(Bare.data() + I, Bare.data() + End, ' ');
    I = std::max(End, I + 1);
  }
  return Bare;
}

/// Splits at the commas that no bracket encloses.
static SmallVector<StringRef, 4> itemsOf(StringRef List) {
  SmallVector<StringRef, 4> Items;
  size_t Start = 0;
  int Depth = 0;
  for (size_t I = 0; I <= List.size(); ++I) {
    if (I < List.size() && (Depth || List[I] != ',')) {
      Depth += StringRef("([{").contains(List[I]) -
               StringRef(")]}").contains(List[I]);
      continue;
    }
    if (StringRef Item = List.slice(Start, I).trim(); !Item.empty())
      Items.push_back(Item);
    Start = I + 1;
  }
  return Items;
}

/// The size of what \p Declaration declares, and its name. An array of an
/// unknown length has none.
static std::pair<uint64_t, StringRef> sizeAndName(StringRef Declaration) {
  uint64_t Bytes = 1;
  StringRef Name;
  for (StringRef Word : ptx::namesIn(Declaration))
    if (uint64_t Number = 0; !Word.starts_with("."))
      Name = Word;
    else if (!Word.substr(2).split('x').first.getAsInteger(10, Number))
      Bytes *= Word[1] == 'v' ? Number : Number / 8 * (Word.contains('x') + 1);
  for (StringRef Rest : drop_begin(split(Declaration, '['))) {
    uint64_t Length = 0;
    Rest.consumeInteger(0, Length);
    Bytes = SaturatingMultiply(Bytes, Length);
  }
  return {Bytes, Name};
}

namespace {
class StatementReader {
public:
  StatementReader(StringRef Text, ptx::Module &M) : Rest(Text), M(M) {}
  /// Returns false at the first thing that it does not understand.
  bool readModule();

  StringRef Rest;

private:
  StringRef peek() {
    Rest = Rest.ltrim();
    return Rest.take_while(isInName);
  }
  StringRef take(size_t Size) {
    StringRef Taken = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Taken;
  }
  bool skip(StringRef Mark) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Mark);
  }
  /// What stands before \p End, which it skips too.
  std::optional<StringRef> upTo(char End);
  void mention(StringRef Text) {
    for (StringRef Name : ptx::namesIn(Text))
      if (!Name.starts_with("%"))
        M.Mentioned.insert(Name);
  }
  /// Returns whether it has state.
  bool readVariables(StringRef Space, StringRef Statement);
  bool readFunction(ptx::Function &F);
  bool readDirective(ptx::Function &F);
  bool readBody(ptx::Function &F);
  Instruction readInstruction(StringRef Statement);

  ptx::Module &M;
};

} // namespace

std::optional<StringRef> StatementReader::upTo(char End) {
  size_t Size = Rest.find(End);
  if (Size == StringRef::npos)
    return std::nullopt;
  return take(Size + 1).drop_back();
}

Instruction StatementReader::readInstruction(StringRef Statement) {
  Instruction I;
  I.IsGuarded = Statement.consume_front("@");
  if (I.IsGuarded)
    Statement = Statement.ltrim("! \t").drop_while(isInName);
  I.Text = Statement.trim();
  I.Opcode = I.Text.take_while([](char C) { return isInName(C) || C == ':'; });
  I.Operands = itemsOf(I.Text.drop_front(I.Opcode.size()));
  if (!I.is({"call", "bra"}))
    for (StringRef Operand : I.Operands)
      mention(Operand);
  return I;
}

bool StatementReader::readVariables(StringRef Space, StringRef Statement) {
  auto [List, Initializer] = Statement.split('=');
  mention(Initializer);
  bool IsShared = Space == ".shared", HasState = false;
  if (!IsShared && !is_contained({".global", ".const", ".tex"}, Space))
    return false;
  uint64_t Alignment = 16;
  List.split(".align").second.ltrim().consumeInteger(10, Alignment);
  // Later items of a list have the first one's type, which is at most this.
  uint64_t Element = 1;
  for (StringRef Item : itemsOf(List)) {
    auto [Bytes, Name] = sizeAndName(Item);
    ptx::Variable &V = M.Variables[Name];
    if (IsShared)
      V.SharedBytes = std::max(V.SharedBytes, Bytes * Element + Alignment - 1);
    else
      V.HasState =
          none_of(std::array{"$str", "__unnamed_", "__cudart_", "__const_$"},
                  [&, Name = Name](StringRef Start) {
                    return Name.starts_with(Start);
                  });
    HasState |= V.HasState;
    Element = 16;
  }
  return HasState;
}

bool StatementReader::readBody(ptx::Function &F) {
  StringMap<size_t> Labels;
  // For each instruction, the last branch that comes back to it.
  std::map<size_t, size_t> LoopEnds;
  for (unsigned Depth = 1; Depth;) {
    StringRef Word = peek();
    if (skip("{")) {
      ++Depth;
    } else if (skip("}")) {
      --Depth;
    } else if (Word == ".loc" || Word == ".file") {
      take(Rest.find('\n'));
    } else if (StringRef After = Rest.substr(Word.size()).ltrim();
               After.starts_with(":") && !After.starts_with("::")) {
      Labels[Word] = F.Body.size();
      Rest = After.drop_front();
    } else if (std::optional<StringRef> Statement = upTo(';');
               !Statement || Statement->contains('#')) {
      return false;
    } else if (Word.starts_with(".")) {
      F.DefinesState |= readVariables(Word, *Statement);
    } else {
      const Instruction &I = F.Body.emplace_back(readInstruction(*Statement));
      if (I.is({"brx"}))
        LoopEnds[0] = F.Body.size();
      else if (I.is({"bra"}) && !I.Operands.empty() &&
               Labels.contains(I.Operands.front()))
        LoopEnds[Labels[I.Operands.front()]] = F.Body.size();
    }
  }
  size_t Next = 0;
  for (auto [Start, End] : LoopEnds)
    for (Next = std::max(Next, Start); Next < End; ++Next)
      F.Body[Next].IsInLoop = true;
  return true;
}

bool StatementReader::readDirective(ptx::Function &F) {
  StringRef Name = take(peek().size());
  if (Name == ".pragma")
    return upTo(';').has_value();
  StringRef Numbers = take(Rest.find_first_of(".{;")).rtrim();
  const auto *Known = find(ptx::DirectiveNames, Name);
  if (Known == ptx::DirectiveNames.end()) {
    if (Name != ".explicitcluster" && Name != ".noreturn")
      F.UnknownDirective = Name;
    return Name.starts_with(".");
  }
  F.DirectiveTexts.emplace_back(Name.data(), Name.size() + Numbers.size());
  Dim3 &Values = F.Directives.Values[Known - ptx::DirectiveNames.begin()];
  SmallVector<StringRef, 4> Items = itemsOf(Numbers);
  return !Items.empty() && Items.size() <= Values.size() &&
         all_of(seq(Items.size()), [&](size_t I) {
           return to_integer(Items[I], Values[I]) && Values[I];
         });
}

static ptx::Parameter parameterOf(StringRef Text) {
  ptx::Parameter P;
  P.IsAggregate = Text.contains('[');
  std::tie(P.Bytes, P.Name) = sizeAndName(Text);
  for (StringRef Word : ptx::namesIn(Text))
    if (!P.IsAggregate && !P.Bits &&
        is_contained({".u", ".s", ".b"}, Word.take_front(2)) &&
        is_contained({"8", "16", "32", "64"}, Word.drop_front(2)))
      to_integer(Word.drop_front(2), P.Bits);
  return P;
}

bool StatementReader::readFunction(ptx::Function &F) {
  if (skip(".attribute") && (!upTo(')') || !upTo(')')))
    return false;
  if (!F.IsKernel && skip("(") && !upTo(')'))
    return false;
  F.Name = take(peek().size());
  F.Text = Rest;
  if (skip("(")) {
    std::optional<StringRef> List = upTo(')');
    if (!List)
      return false;
    append_range(F.Parameters, map_range(itemsOf(*List), parameterOf));
  }
  while (!peek().empty())
    if (!readDirective(F))
      return false;
  if (F.Name.empty() || !Rest.starts_with("{"))
    return !F.Name.empty() && skip(";");
  F.Brace = take(1);
  bool IsRead = readBody(F);
  F.Text = F.Text.drop_back(Rest.size());
  return IsRead;
}

bool StatementReader::readModule() {
  for (bool IsWeak = false; !Rest.ltrim().empty();) {
    StringRef Word = take(peek().size());
    if (is_contained({".visible", ".extern", ".weak", ".common"}, Word)) {
      IsWeak = Word == ".weak";
      continue;
    }
    if (is_contained({".version", ".target", ".address_size", ".file"}, Word)) {
      StringRef Line = take(Rest.find('\n'));
      M.IsForDebugger |= Word == ".target" && Line.contains("debug");
    } else if (Word == ".section") {
      if (!upTo('}'))
        return false;
    } else if (Word == ".entry" || Word == ".func") {
      if (!readFunction(M.Functions.emplace_back(
              ptx::Function{"", Word == ".entry", IsWeak})))
        return false;
    } else if (std::optional<StringRef> Statement =
                   is_contained({".global", ".const", ".shared", ".local",
                                 ".tex", ".alias", ".pragma"},
                                Word)
                       ? upTo(';')
                       : std::nullopt) {
      if (Word == ".alias")
        mention(*Statement);
      readVariables(Word, *Statement);
    } else {
      return false;
    }
    IsWeak = false;
  }
  return true;
}

Expected<ptx::Module> ptx::Module::read(StringRef Text) {
  Module M;
  M.Original = Text;
  M.Bare = std::make_unique<std::string>(withoutCommentsAndStrings(Text));
  StatementReader Reader(*M.Bare, M);
  if (!Reader.readModule())
    return createStringError(
        "line " + Twine(Text.drop_back(Reader.Rest.size()).count('\n') + 1) +
        " of its PTX is not understood");
  for (auto [Index, F] : enumerate(M.Functions))
    if (!F.Brace.empty() || !M.Indices.contains(F.Name))
      M.Indices[F.Name] = Index;
  return M;
}

const ptx::Function *ptx::Module::find(StringRef Name) const {
  auto Found = Indices.find(Name);
  return Found == Indices.end() ? nullptr : &Functions[Found->second];
}

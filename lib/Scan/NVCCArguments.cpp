//===- NVCCArguments.cpp - A command line in nvcc's grammar ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NVCCArguments.h"
#include "Command/CommandLine.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

/// A comma separates items unless it is escaped or between double quotes.
static Words splitList(StringRef List) {
  Words Items(1);
  bool IsQuoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    if (List[I] == '\\' && I + 1 < List.size() && !IsQuoted) {
      Items.back() += List[++I];
    } else if (List[I] == ',' && !IsQuoted) {
      Items.emplace_back();
    } else {
      IsQuoted ^= List[I] == '"' && (!I || List[I - 1] != '\\');
      Items.back() += List[I];
    }
  }
  erase(Items, "");
  return Items;
}

/// The option whose value follows its one letter with nothing between.
static const OptionInfo *findJoined(StringRef Word) {
  if (Word.size() < 3)
    return nullptr;
  bool IsJoined = StringRef("DILOUl").contains(Word[1]) ||
                  (StringRef("mt").contains(Word[1]) &&
                   all_of(Word.drop_front(2), isDigit));
  return IsJoined ? findOption(Word.take_front(2)) : nullptr;
}

static bool isErrorKind(StringRef List) {
  return all_of(split(List, ','), [](StringRef Kind) {
    return is_contained({"all-warnings", "cross-execution-space-call",
                         "default-stream-launch", "deprecated-declarations",
                         "ext-lambda-captures-this", "missing-launch-bounds",
                         "reorder"},
                        Kind);
  });
}

namespace {

class Parser {
public:
  Error read(ArrayRef<const char *> Given, unsigned Depth = 0);
  Error readVariable(StringRef Name);

  Arguments Result;

private:
  SmallVector<const char *> tokenize(StringRef Text);
  Error readFile(StringRef Path, unsigned Depth);
  Error add(const OptionInfo &Info, StringRef Value, unsigned Depth);
  void takeUnknown(ArrayRef<const char *> Given, unsigned &Index);

  BumpPtrAllocator Memory;
};

} // namespace

SmallVector<const char *> Parser::tokenize(StringRef Text) {
  StringSaver Saver(Memory);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Text, Saver, Tokens);
  return Tokens;
}

Error Parser::readVariable(StringRef Name) {
  return read(tokenize(sys::Process::GetEnv(Name).value_or("")));
}

Error Parser::readFile(StringRef Path, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  if (Depth == MaxDepth)
    return createStringError("the options file " + quote(Path) +
                             " includes itself");
  std::string Word = "@" + Path.str();
  SmallVector<const char *> Tokens = {Word.c_str()};
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Tokens))
    return E;
  if (Tokens.size() == 1 && Tokens.front() == Word)
    return createStringError("there is no options file " + quote(Path));
  return read(Tokens, Depth + 1);
}

Error Parser::add(const OptionInfo &Info, StringRef Value, unsigned Depth) {
  for (const std::string &Item :
       Info.isList() ? splitList(Value) : Words{Value.str()}) {
    if (Info.ID == Opt::OptionsFile) {
      if (Error E = readFile(Item, Depth))
        return E;
    } else if (Info.Value == "OPTION,..." || Info.ID == Opt::RunArgs) {
      // nvcc hands these to a shell.
      for (const char *Word : tokenize(Item))
        Result.Options.push_back({Info.ID, Word});
    } else {
      Result.Options.push_back({Info.ID, Item});
    }
  }
  return Error::success();
}

void Parser::takeUnknown(ArrayRef<const char *> Given, unsigned &Index) {
  // Clang's table knows which of its flags take the next word as their value.
  unsigned First = Index;
  opt::InputArgList List(Given.begin(), Given.end());
  std::unique_ptr<opt::Arg> Known = compat::getDriverOptTable().ParseOneArg(
      List, Index, opt::Visibility(options::ClangOption));
  if (Known && (Known->getOption().matches(options::OPT_UNKNOWN) ||
                Known->getSpelling() == "--")) {
    Result.Unknown.emplace_back(Given[First]);
    Index = First + 1;
    return;
  }
  Index = std::clamp<unsigned>(Index, First + 1, Given.size());
  for (const char *Word : Given.slice(First, Index - First))
    Result.Options.push_back({Opt::Xcompiler, Word});
}

Error Parser::read(ArrayRef<const char *> Given, unsigned Depth) {
  for (unsigned Index = 0; Index < Given.size();) {
    StringRef Word = Given[Index];
    if (Word.starts_with("@")) {
      ++Index;
      if (Error E = readFile(Word.drop_front(), Depth))
        return E;
      continue;
    }
    if (!Word.starts_with("-") || Word == "-") {
      if (!Word.empty())
        Result.Inputs.push_back(Word.str());
      ++Index;
      continue;
    }

    auto [Name, Value] = Word.split('=');
    const OptionInfo *Info = findOption(Name);
    bool HasValue = Name != Word;
    if (const OptionInfo *Joined = Info ? nullptr : findJoined(Word)) {
      Info = Joined;
      Name = Word.take_front(2);
      Value = Word.drop_front(2);
      HasValue = true;
    }
    if (!Info) {
      Expected<bool> IsOwn = Result.Ours.takeOwn(Given, Index);
      if (!IsOwn)
        return IsOwn.takeError();
      if (!*IsOwn)
        takeUnknown(Given, Index);
      continue;
    }

    if (Info->Value.empty() && HasValue)
      return createStringError(quote(Name) + " takes no value");
    bool TakesNext = !Info->Value.empty() && !HasValue;
    if (TakesNext && Index + 1 < Given.size())
      Value = Given[Index + 1];
    // Clang has a -Werror of its own.
    if (Info->ID == Opt::Werror && !isErrorKind(Value)) {
      takeUnknown(Given, Index);
      continue;
    }
    Index += 1 + TakesNext;
    if (Index > Given.size() ||
        (Value.empty() && !Info->Value.empty() && !Info->isList()))
      return createStringError("argument to " + quote(Name) + " is missing");
    if (Error E = add(*Info, Value, Depth))
      return E;
  }
  return Error::success();
}

Expected<Arguments> Arguments::parse(ArrayRef<const char *> Given) {
  Parser P;
  if (Error E = P.readVariable("NVCC_PREPEND_FLAGS"))
    return E;
  if (Error E = P.read(Given))
    return E;
  if (Error E = P.readVariable("NVCC_APPEND_FLAGS"))
    return E;
  return std::move(P.Result);
}

const nvcc::Argument *Arguments::last(std::initializer_list<Opt> IDs) const {
  for (const nvcc::Argument &A : reverse(Options))
    if (is_contained(IDs, A.ID))
      return &A;
  return nullptr;
}

StringRef Arguments::value(Opt ID, StringRef Default) const {
  const nvcc::Argument *A = last({ID});
  return A ? A->Value : Default;
}

Words Arguments::values(Opt ID) const {
  Words Values;
  for (const nvcc::Argument &A : Options)
    if (A.ID == ID)
      Values.push_back(A.Value);
  return Values;
}

//===- Names.cpp - From GPU names to targets ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Names.h"
#include "PastedText.h"
#include "SingleWordNames.h"
#include "subarch/Arch/NVCCFlags.h"
#include "subarch/Arch/Products.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Spaces = " \t\v\f", Breaks = " \t\v\f,;";

static StringRef firstWord(StringRef Text) {
  return Text.take_front(Text.find_first_of(Breaks));
}

bool subarch::isNameFlag(StringRef Flag) {
  return NVCCFlags::isFlag(Flag) || findDialect(Flag);
}

/// TVM's tags are product names, but for these.
static StringRef tvmTarget(StringRef Tag) {
  static constexpr std::pair<StringLiteral, StringLiteral> Exceptions[] = {
      {"nvidia-h100", "sm_90a"},
      {"nvidia-b100", "sm_100a"},
      {"quadro-plex-7000", "sm_20"},
      {"rtx-5000", "sm_75"},
      {"rtx-4000", "sm_75"},
      {"rtx-3000", "sm_75"},
      {"quadro-m5500m", "sm_52"},
      {"quadro-k6000m", "sm_30"},
      {"quadro-k5200m", "sm_30"},
      {"quadro-k4200m", "sm_30"},
      {"nvidia-titan-x", "sm_61"},
      {"geforce-gtx-750", "sm_50"},
      {"geforce-gtx-560-ti", "sm_21"},
      {"geforce-gt-730", "sm_35"},
      {"geforce-gt-720", "sm_35"},
      {"geforce-gt-640-gddr5", "sm_35"},
      {"geforce-gt-640-gddr3", "sm_21"},
      {"geforce-gt-630", "sm_21"},
      {"geforce-gtx-860m-sm-30", "sm_30"},
      {"geforce-gtx-860m-sm-50", "sm_50"},
      {"geforce-820m", "sm_21"},
      {"geforce-800m", "sm_21"},
      {"geforce-gt-740m", "sm_30"},
      {"geforce-gt-730m", "sm_30"},
      {"geforce-gt-640m-le", "sm_30"},
      {"geforce-gt-720m", "sm_21"},
      {"geforce-710m", "sm_21"},
      {"geforce-gtx-560m", "sm_21"}};
  if (!Tag.consume_front_insensitive("nvidia/"))
    return "";
  for (const auto &[Name, Target] : Exceptions)
    if (Tag.equals_insensitive(Name))
      return Target;
  return "";
}

/// Whether \p Word names the family of the architecture \p Name.
static bool isFamilyOf(StringRef Word, StringRef Name) {
  const Arch *A = findArch(Name);
  return A && A->Family.equals_insensitive(Word.trim("()"));
}

static bool isFamilyOf(StringRef Word, ArrayRef<const Product *> Rows) {
  return any_of(Rows, [&](const Product *P) {
    return any_of(split(P->Archs, ','),
                  [&](StringRef A) { return isFamilyOf(Word, A); });
  });
}

/// \p Family, unless it is empty, chooses among the architectures.
static Expected<Target> targetOf(StringRef Name, ArrayRef<const Product *> Rows,
                                 StringRef Family) {
  SetVector<StringRef> Archs, Names;
  for (const Product *P : Rows) {
    if (P->Archs.empty())
      return createStringError(quote(Name) +
                               " is what a driver prints for many "
                               "GPUs; run 'subarch detect' on that machine");
    for (StringRef A : split(P->Archs, ','))
      if (Family.empty() || isFamilyOf(Family, A))
        Archs.insert(A);
    Names.insert(P->Name);
  }
  if (Archs.size() == 1) {
    Target T{findArch(Archs.front())};
    T.IsAPU = all_of(Rows, std::mem_fn(&Product::isAPUVariant));
    return T;
  }
  return createStringError(
      quote(Name) + " is ambiguous: it may be " + join(Archs, " or ") + " (" +
      join(Names, "; ") +
      "); name one, or run 'subarch detect' on that machine");
}

namespace {

class ListReader {
public:
  explicit ListReader(const NameOptions &Options) : Options(Options) {}
  Error readLine(StringRef Line);
  Expected<TargetList> finish();

private:
  StringRef peek() const { return firstWord(Rest); }
  void readNVCCFlag(StringRef Name);
  Error readLLCFlags();
  Expected<bool> readProduct(bool AtLeastTwoWords, StringRef Family = "");
  Error readName();
  Error add(StringRef Name, const Target &T);

  const NameOptions &Options;
  TargetList Targets;
  NVCCFlags NVCC;
  StringRef Rest;
  Dialect Home;
  /// Whether a space has followed the key, so that the list may have ended.
  bool MayHaveLeft = false;
  /// Whether this line has named a target yet.
  bool LineHasName = false;
};

} // namespace

Error ListReader::add(StringRef Name, const Target &T) {
  if (!Home.allows(T.vendor())) {
    if (!MayHaveLeft || isDigit(Name.front()))
      return createStringError(quote(Name) + " is " + vendorName(T.vendor()) +
                               "'s, but " + Home.Key + " is for " +
                               vendorName(*Home.Maker) + "'s GPUs; remove it");
    Home = {};
  }
  Targets.add(T);
  return Error::success();
}

void ListReader::readNVCCFlag(StringRef Name) {
  Rest = Rest.drop_front(Name.size()).ltrim("= \t");
  std::string Value;
  // A list may have spaces after its commas.
  do {
    StringRef Part = Rest.take_front(Rest.find_first_of(" \t;"));
    Value += Part;
    Rest = Rest.drop_front(Part.size()).ltrim(Spaces);
    if (Part.empty())
      break;
  } while (Value.back() == ',' && !Rest.starts_with("-"));
  NVCC.add(Name, StringRef(Value).rtrim(','));
}

/// -mcpu=NAME, and its -mattr=+xnack,-sramecc if any.
Error ListReader::readLLCFlags() {
  StringRef Flag = peek();
  std::string ID = Flag.split('=').second.str();
  Rest = Rest.drop_front(Flag.size()).ltrim(Spaces);
  if (Rest.consume_front("-mattr=")) {
    StringRef Features = Rest.take_until(isSpace);
    Rest = Rest.drop_front(Features.size());
    for (StringRef Feature : split(Features, ','))
      ID += (":" + Feature.substr(1) + Feature.take_front()).str();
  }
  Expected<Target> T = parseTargetID(ID);
  if (!T)
    return T.takeError();
  // In our own text format it repeats the name that starts the line.
  if (!LineHasName ||
      none_of(Targets, [&](const Target &K) { return K.sameID(*T); }))
    Targets.add(*T);
  return Error::success();
}

/// Takes the longest run of words that names a product, of \p Family if given.
Expected<bool> ListReader::readProduct(bool AtLeastTwoWords, StringRef Family) {
  constexpr size_t LongestName = 100;
  StringRef Phrase =
      Rest.take_front(std::min(Rest.find_first_of(",;"), LongestName));
  if (Phrase.size() == LongestName)
    Phrase = Phrase.take_front(Phrase.find_last_of(Spaces));
  for (Phrase = Phrase.rtrim(Spaces);
       Phrase.size() >= peek().size() + AtLeastTwoWords;) {
    // Names that are complete on their own are not run together: "20 80".
    SmallVector<StringRef> Words;
    SplitString(Phrase, Words, Spaces);
    bool IsList = AtLeastTwoWords && isDigit(Words[1].front());
    SmallVector<const Product *> Rows = findProducts(Phrase);
    if (!Rows.empty() && !IsList &&
        (isAlnum(Words.back().back()) || Words.back().size() > 1)) {
      // A product's own family beside it describes it, and adds no targets.
      StringRef After = Rest.drop_front(Phrase.size()).ltrim(Spaces);
      StringRef Next = firstWord(After);
      if (!Next.empty() && all_of(Next, isDigit) &&
          findArch("sm_" + Next.str()))
        return createStringError(quote(Next) + " after " + quote(Phrase) +
                                 " may be its memory or a target; write " +
                                 Next + "GB or sm_" + Next);
      if (!Family.empty() && !isFamilyOf(Family, Rows))
        return false;
      if (Family.empty() && isFamilyOf(Next, Rows)) {
        Family = Next;
        Phrase = Rest.take_front(Next.end() - Rest.begin());
      }
      Expected<Target> T = targetOf(Phrase, Rows, Family);
      if (!T)
        return T.takeError();
      if (Error E = add(Phrase, *T))
        return E;
      Rest = Rest.drop_front(Phrase.size());
      return true;
    }
    Phrase = Phrase.drop_back(Words.back().size()).rtrim(Spaces);
  }
  return false;
}

Error ListReader::readName() {
  StringRef Typed = peek();
  std::string Word = Typed.str();
  size_t Length = Typed.size();
  // "SM 86", "gfx 90a", "RDNA 3" and "Ada Lovelace" are one name each.
  StringRef After = Rest.drop_front(Length).ltrim(Spaces);
  StringRef Next = firstWord(After);
  std::string Lower = Typed.lower();
  if (!Next.empty() &&
      ((isDigit(Next.front()) &&
        is_contained({"sm", "compute", "gfx"}, Lower)) ||
       (is_contained({"rdna", "cdna", "gcn"}, Lower) &&
        (Next.size() == 1 || Next == "3.5")) ||
       (Lower == "ada" && Next.equals_insensitive("lovelace")))) {
    Word += Next;
    Length = Next.end() - Rest.begin();
  }
  if (StringRef Known = tvmTarget(Typed); !Known.empty())
    Word = Known;

  if (!Next.empty() && any_of(allArchs(), [&](const Arch &A) {
        return isFamilyOf(Typed, A.Name);
      })) {
    StringRef Whole = std::exchange(Rest, After);
    Expected<bool> IsProduct = readProduct(false, Typed);
    if (!IsProduct || *IsProduct)
      return IsProduct.takeError();
    Rest = Whole;
  }
  if (Home.has(Dialect::OnlyPTX) && Lower == "all") {
    for (Target T : Targets.only(Vendor::NVIDIA)) {
      T.PTX = true;
      Targets.add(T);
    }
    Rest = Rest.drop_front(Length);
    return Error::success();
  }

  // A product may start with a word that is a name itself, or looks like one.
  auto Found = parseWord(Word, Home, Options.Tools);
  Expected<bool> IsProduct = readProduct(!Found || *Found);
  if (!IsProduct || *IsProduct) {
    consumeError(Found.takeError());
    return IsProduct.takeError();
  }
  if (!Found)
    return Found.takeError();
  if (!*Found)
    return unknownName(Rest.take_front(Rest.find_first_of(",;")).rtrim(Spaces));
  for (const Target &T : **Found)
    if (Error E = add(Typed, T))
      return E;
  Rest = Rest.drop_front(Length);
  return Error::success();
}

Error ListReader::readLine(StringRef Line) {
  Rest = Line;
  LineHasName = false;
  Home = {};
  while (true) {
    // A flag reaches as far as its commas do. A shell may have taken the quotes
    // from a variable's list.
    StringRef Gap = Rest.take_front(Rest.find_first_not_of(Breaks));
    Rest = Rest.drop_front(Gap.size());
    if (!Gap.empty() && Gap.trim(Spaces).empty()) {
      MayHaveLeft = true;
      Home = Home.has(Dialect::TakesSpaces) ? Home : Dialect();
    }
    if (Rest.empty())
      return Error::success();

    StringRef Key = peek().split('=').first;
    if (NVCCFlags::isFlag(Key)) {
      readNVCCFlag(Key);
    } else if (Key == "-mcpu" || Key == "-march") {
      if (Error E = readLLCFlags())
        return E;
    } else if (const Dialect *Named = findDialect(Key)) {
      Home = *Named;
      MayHaveLeft = false;
      Rest = Rest.drop_front(Key.size()).ltrim("= \t");
      if (peek().empty())
        return createStringError(quote(Key) +
                                 " has no value; name a GPU after it");
    } else {
      size_t Before = Targets.size();
      if (Error E = readName())
        return E;
      LineHasName |= Targets.size() != Before;
    }
  }
}

Expected<TargetList> ListReader::finish() {
  Expected<TargetList> FromNVCC = NVCC.resolve(Options.Tools, Options.Warn);
  if (!FromNVCC)
    return FromNVCC;
  Targets.add(*FromNVCC);
  if (Targets.empty())
    return createStringError(
        "no GPU is named; give one such as sm_86 or 'RTX 3090'");
  return Targets;
}

Expected<TargetList> subarch::parseTargets(StringRef Names,
                                           const NameOptions &Options) {
  Expected<std::vector<std::string>> Lines = linesOfNames(Names);
  if (!Lines)
    return Lines.takeError();
  ListReader Reader(Options);
  for (StringRef Line : *Lines)
    if (Error E = Reader.readLine(Line))
      return E;
  return Reader.finish();
}

Expected<Target> subarch::parseTarget(StringRef Name) {
  Expected<TargetList> Targets = parseTargets(Name);
  if (!Targets)
    return Targets.takeError();
  if (Targets->size() != 1)
    return createStringError(
        quote(Name) + " names several targets; give one of " +
        join(map_range(*Targets, [](const Target &T) { return T.name(); }),
             ", "));
  return Targets->front();
}

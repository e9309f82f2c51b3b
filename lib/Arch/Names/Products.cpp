//===- Products.cpp - From a card's name to its architecture --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Products.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <optional>

using namespace llvm;
using namespace subarch;

namespace {

/// A name taken apart: "NVIDIA GeForce RTX 2080 Ti" has a vendor, two
/// qualifiers, and the model "2080ti".
struct Key {
  std::optional<Vendor> Maker;
  /// Bits that index Qualifiers.
  unsigned Words = 0;
  std::string Model;
  /// The model without its forms.
  std::string Stem;
};

} // namespace

static constexpr StringLiteral Qualifiers[] = {
    // Brands, which people add to cards that never had them.
    "geforce", "quadro", "tesla", "radeon", "instinct", "firepro", "jetson",
    // Series, which tell cards apart.
    "gtx", "gts", "gt", "rtx", "rx", "hd", "pro", "r5", "r7", "r9", "agx",
    "grid"};
static constexpr unsigned NVIDIABrands =
                              0b1000111 | 1 << (std::size(Qualifiers) - 1),
                          AMDBrands = 0b0111000;

/// Endings that never change the chip.
static constexpr StringLiteral Filler[] = {"series", "graphics", "generation",
                                           "gpu", "withmaxqdesign"};

/// Endings that change the chip only where the table has a row for them.
static constexpr StringLiteral Forms[] = {
    // The board.
    "cnx", "dgxs", "embedded", "laptop", "maxq", "mega", "mobile", "mxgpu",
    "nvl", "oam", "oem", "pcie", "serveredition", "sxm", "sxm2", "sxm3", "sxm4",
    "sxm5", "sxm6", "vf", "vws", "workstationedition",
    // Its revision.
    "engineeringsample", "lhr", "litehashrate", "refresh", "rev2", "reva",
    // Its memory.
    "gddr5", "gddr6", "gddr6x", "hbm2", "hbm2e", "hbm3", "hbm3e", "2gb", "3gb",
    "4gb", "5gb", "6gb", "8gb", "10gb", "11gb", "12gb", "16gb", "20gb", "24gb",
    "32gb", "40gb", "48gb", "64gb", "80gb", "94gb", "96gb", "120gb", "141gb",
    "168gb", "480gb"};

/// What people leave off a card that was made in no other form.
static constexpr StringLiteral Implied[] = {"blackwell", "embedded", "laptop"};

ArrayRef<Product> subarch::allProducts() {
  static constexpr Product Table[] = {
#define PRODUCT(Maker, Name, Archs)                                            \
  {Vendor::Maker, StringLiteral(Name), StringLiteral(Archs)},
#include "subarch/Arch/Products.def"
  };
  return Table;
}

StringRef subarch::findChip(StringRef Name) {
  static constexpr std::pair<StringLiteral, StringLiteral> Table[] = {
#define CHIP(Name, Arch) {Name, Arch},
#include "subarch/Arch/Chips.def"
  };
  for (const auto &[Chip, Arch] : Table)
    if (Name == Chip)
      return Arch;
  return "";
}

static std::string squeeze(StringRef Name) {
  std::string Letters;
  // 40.90 is no card.
  for (auto [Index, C] : enumerate(Name))
    if (isAlnum(C) || C == '+' || !isASCII(C) ||
        (C == '.' && Index && isDigit(Name[Index - 1])))
      Letters += toLower(C);
  return Letters;
}

static StringRef withoutFiller(StringRef Model) {
  while (any_of(Filler, [&](StringRef Ending) {
    return Model != Ending && Model.consume_back(Ending);
  }))
    ;
  return Model;
}

static Key keyOf(StringRef Name) {
  std::string Letters = squeeze(Name);
  StringRef Rest = Letters;
  auto Take = [&](StringRef Word) {
    return Rest != Word && Rest.consume_front(Word);
  };
  Key K;
  while (true) {
    if (Take("nvidia")) {
      K.Maker = Vendor::NVIDIA;
    } else if (Take("amd") || Take("ati")) {
      K.Maker = Vendor::AMD;
    } else if (const auto *Word = find_if(Qualifiers, Take);
               Word != std::end(Qualifiers)) {
      K.Words |= 1U << (Word - Qualifiers);
    } else {
      K.Model = Rest = withoutFiller(Rest);
      while (any_of(
          Implied, [&](StringRef Ending) { return Rest.consume_back(Ending); }))
        Rest = withoutFiller(Rest);
      K.Stem = Rest;
      return K;
    }
  }
}

/// In the order of allProducts().
static ArrayRef<Key> productKeys() {
  static const std::vector<Key> Keys = [] {
    std::vector<Key> All;
    for (const Product &P : allProducts())
      All.push_back(keyOf(P.Name));
    return All;
  }();
  return Keys;
}

/// Compares \p Model with that \p Part of each row.
static void collect(const Key &Query, StringRef Model, std::string Key::*Part,
                    unsigned FormsLeft,
                    SmallVectorImpl<const Product *> &Found) {
  SmallVector<const Product *> Exact, Wider;
  for (auto [P, K] : zip(allProducts(), productKeys()))
    if (K.*Part == Model && Query.Maker.value_or(P.Maker) == P.Maker &&
        !(Query.Words & ~K.Words))
      (K.Words == Query.Words ? Exact : Wider).push_back(&P);
  Found.append(Exact.empty() ? Wider : Exact);
  if (!Exact.empty() || !Wider.empty() || !FormsLeft)
    return;
  // Digits run together, so "a10080gb" must be tried at every cut.
  for (StringRef Form : Forms) {
    StringRef Shorter = Model;
    if (Shorter == Form || !Shorter.consume_back(Form))
      continue;
    // A laptop's 960M is another chip than the 960.
    size_t Before = Found.size();
    if (Form == "laptop" || Form == "mobile")
      for (const char *Letter : {"m", "s"})
        collect(Query, (Shorter + Letter).str(), Part, 0, Found);
    if (Found.size() == Before)
      collect(Query, withoutFiller(Shorter), Part, FormsLeft - 1, Found);
  }
}

static SmallVector<const Product *> findWholeCards(StringRef Name) {
  constexpr unsigned MaxForms = 4;
  Key Query = keyOf(Name);
  SmallVector<const Product *> Found;
  for (std::string Key::*Part : {&Key::Model, &Key::Stem}) {
    if (Found.empty())
      collect(Query, Query.Model, Part, MaxForms, Found);
    for (auto [Brands, Maker] : {std::pair{NVIDIABrands, Vendor::NVIDIA},
                                 std::pair{AMDBrands, Vendor::AMD}})
      if (Found.empty() && Query.Words & Brands &&
          Query.Maker.value_or(Maker) == Maker)
        collect({Maker, Query.Words & ~Brands}, Query.Model, Part, MaxForms,
                Found);
  }
  return Found;
}

SmallVector<const Product *> subarch::findProducts(StringRef Name) {
  // NVIDIA names a share of a card as in "A100 MIG 1g.5gb" and "A100-7-40C".
  static const Regex Share(
      " +MIG +([0-9]c\\.)?[0-9]g\\.[0-9]+gb([-+][a-z.]+)?$|"
      "(-[1-7])?-[0-9]{1,3}(A|B|B4|C|CME|Q)?$",
      Regex::IgnoreCase);
  SmallVector<const Product *> Found = findWholeCards(Name);
  // An APU is its processor, "w/" and its graphics. Either may tell the chip.
  static const Regex WithGraphics("^(.*) +(w/|with) *(Radeon.*)$",
                                  Regex::IgnoreCase);
  if (SmallVector<StringRef> Parts; Found.empty() &&
                                    WithGraphics.match(Name, &Parts) &&
                                    Parts[1].contains_insensitive("ryzen")) {
    SmallVector<const Product *> Graphics = findWholeCards(Parts[3]);
    Found = findWholeCards(Parts[1]);
    if (Found.empty())
      return Graphics;
  }
  if (Found.empty() && Share.match(Name)) {
    Found = findWholeCards(Share.sub("", Name));
    erase_if(Found,
             [](const Product *P) { return P->Maker != Vendor::NVIDIA; });
  }
  return Found;
}

StringRef subarch::nearestProduct(StringRef Name) {
  // The typo may be in the model or in any word before it, so each product is
  // offered whole and without each of its leading words.
  std::string Letters = squeeze(Name);
  StringRef Typed = Letters;
  if (!Typed.consume_front("nvidia"))
    Typed.consume_front("amd");
  std::vector<std::string> Spellings;
  std::vector<StringRef> Names;
  for (const Product &P : allProducts())
    for (StringRef Rest = P.Name; !Rest.empty() && !P.Archs.empty();
         Rest = Rest.split(' ').second) {
      if (std::string Spelling = squeeze(Rest); any_of(Spelling, isDigit) &&
                                                Spelling.size() > 2 &&
                                                isTypo(Typed, Spelling)) {
        Spellings.push_back(std::move(Spelling));
        Names.push_back(P.Name);
      }
    }
  std::vector<StringRef> Candidates(Spellings.begin(), Spellings.end());
  StringRef Best = nearestWord(Typed, Candidates);
  return Best.empty() ? "" : Names[find(Candidates, Best) - Candidates.begin()];
}

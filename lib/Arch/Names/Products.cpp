//===- Products.cpp - From a card's name to its architecture --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Products.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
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
};

} // namespace

static constexpr StringLiteral Qualifiers[] = {
    // Brands, which people add to cards that never had them.
    "geforce", "quadro", "tesla", "radeon", "instinct", "firepro", "jetson",
    // Series, which tell cards apart.
    "gtx", "gts", "gt", "rtx", "rx", "hd", "pro", "r5", "r7", "r9", "agx"};
static constexpr unsigned NVIDIABrands = 0b1000111, AMDBrands = 0b0111000;

/// Endings that never change the chip.
static constexpr StringLiteral Filler[] = {"series", "graphics", "generation",
                                           "gpu", "withmaxqdesign"};

/// Endings that change the chip only where the table has a row for them.
static constexpr StringLiteral Forms[] = {
    "laptop",        "mobile", "maxq",  "embedded", "oem",
    "pcie",          "sxm",    "sxm2",  "sxm3",     "sxm4",
    "sxm5",          "sxm6",   "hbm2",  "hbm2e",    "hbm3",
    "hbm3e",         "nvl",    "mxgpu", "vf",       "workstationedition",
    "serveredition", "2gb",    "3gb",   "4gb",      "5gb",
    "6gb",           "8gb",    "10gb",  "11gb",     "12gb",
    "16gb",          "20gb",   "24gb",  "32gb",     "40gb",
    "48gb",          "64gb",   "80gb",  "94gb",     "96gb",
    "120gb",         "141gb",  "480gb"};

ArrayRef<Product> subarch::allProducts() {
  static constexpr Product Table[] = {
#define PRODUCT(Maker, Name, Archs)                                            \
  {Vendor::Maker, StringLiteral(Name), StringLiteral(Archs)},
#include "subarch/Arch/Products.def"
  };
  return Table;
}

static std::string squeeze(StringRef Name) {
  std::string Letters;
  for (char C : Name)
    if (isAlnum(C) || C == '+' || !isASCII(C))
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
      K.Model = withoutFiller(Rest);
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

static void collect(const Key &Query, StringRef Model, unsigned FormsLeft,
                    SmallVectorImpl<const Product *> &Found) {
  SmallVector<const Product *> Exact, Wider;
  for (auto [P, K] : zip(allProducts(), productKeys()))
    if (K.Model == Model && Query.Maker.value_or(P.Maker) == P.Maker &&
        !(Query.Words & ~K.Words))
      (K.Words == Query.Words ? Exact : Wider).push_back(&P);
  Found.append(Exact.empty() ? Wider : Exact);
  if (!Exact.empty() || !Wider.empty() || !FormsLeft)
    return;
  // Digits run together, so "a10080gb" must be tried at every cut.
  for (StringRef Form : Forms)
    if (StringRef Shorter = Model;
        Shorter != Form && Shorter.consume_back(Form))
      collect(Query, withoutFiller(Shorter), FormsLeft - 1, Found);
}

SmallVector<const Product *> subarch::findProducts(StringRef Name) {
  constexpr unsigned MaxForms = 4;
  Key Query = keyOf(Name);
  SmallVector<const Product *> Found;
  collect(Query, Query.Model, MaxForms, Found);
  for (auto [Brands, Maker] : {std::pair{NVIDIABrands, Vendor::NVIDIA},
                               std::pair{AMDBrands, Vendor::AMD}})
    if (Found.empty() && Query.Words & Brands &&
        Query.Maker.value_or(Maker) == Maker)
      collect({Maker, Query.Words & ~Brands}, Query.Model, MaxForms, Found);
  return Found;
}

StringRef subarch::nearestProduct(StringRef Name) {
  // The typo may be in the model or in any word before it, so each product is
  // offered whole and without each of its leading words.
  std::vector<std::string> Spellings;
  std::vector<StringRef> Names;
  for (const Product &P : allProducts())
    for (StringRef Rest = P.Name; !Rest.empty() && !P.Archs.empty();
         Rest = Rest.split(' ').second) {
      Spellings.push_back(squeeze(Rest));
      Names.push_back(P.Name);
    }
  std::string Letters = squeeze(Name);
  StringRef Typed = Letters;
  if (!Typed.consume_front("nvidia"))
    Typed.consume_front("amd");
  std::vector<StringRef> Candidates(Spellings.begin(), Spellings.end());
  StringRef Best = nearestWord(Typed, Candidates);
  return Best.empty() ? "" : Names[find(Candidates, Best) - Candidates.begin()];
}

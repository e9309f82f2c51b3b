//===- Profile.cpp - Recorded launches ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/Profile.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/JSONReader.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace subarch;

void Vote::merge(Vote Other) {
  if (Value == Other.Value)
    Votes = SaturatingAdd(Votes, Other.Votes);
  else if (Votes >= Other.Votes)
    Votes -= Other.Votes;
  else
    *this = {Other.Value, Other.Votes - Votes};
}

static void merge(BlockProfile &Into, const BlockProfile &From) {
  Into.Launches = SaturatingAdd(Into.Launches, From.Launches);
  Into.Fields.resize(std::max(Into.Fields.size(), From.Fields.size()));
  for (auto [A, B] : zip(Into.Fields, From.Fields))
    A.merge(B);
  append_range(Into.Samples, From.Samples);
  // Merging neighbours keeps the shares about as they were.
  constexpr size_t MaxSamples = 64;
  auto &Samples = Into.Samples;
  while (Samples.size() > MaxSamples) {
    auto Lightest = min_element(
        Samples, [](auto &A, auto &B) { return A.Weight < B.Weight; });
    auto Next = Lightest + (Lightest == Samples.begin() ? 1 : -1);
    Next->Weight += Lightest->Weight;
    Samples.erase(Lightest);
  }
}

/// Fills \p P, whose memory serves again, and returns the block.
static Dim3 readBlock(const JSONNode &Node, BlockProfile &P) {
  Node.allowKeys({"block", "launches", "grid", "arguments", "samples"});
  auto Axes = Node.require("block").elements();
  auto Grid = Node.require("grid").elements();
  Dim3 Block = {};
  if (range_size(Axes) != Block.size() || range_size(Grid) != Block.size())
    Node.fail("expected three axes of block and of grid");
  for (auto [Size, Axis] : zip(Block, Axes))
    Size = Axis.integer(0, UINT32_MAX);

  P.Launches = Node.require("launches").integer(0, INT64_MAX);
  P.Fields.clear();
  for (const auto &Fields : {Grid, Node.require("arguments").elements()})
    for (const JSONNode &Field : Fields)
      P.Fields.push_back(
          {Field.require("value").integer(INT64_MIN, INT64_MAX),
           uint64_t(Field.require("votes").integer(0, P.Launches))});

  P.Samples.clear();
  if (std::optional<JSONNode> Samples = Node.find("samples"))
    for (const JSONNode &Launch : Samples->elements()) {
      std::vector<int64_t> &Fields = P.Samples.emplace_back().Fields;
      for (const JSONNode &Field : Launch.elements())
        Fields.push_back(Field.integer(INT64_MIN, INT64_MAX));
      if (Fields.size() != P.Fields.size())
        Launch.fail("expected a number for each axis of the grid and each "
                    "argument");
    }
  for (BlockProfile::Sample &Sample : P.Samples)
    Sample.Weight = double(P.Launches) / double(P.Samples.size());
  return Block;
}

static Expected<Profile> readOne(StringRef Path,
                                 function_ref<bool(StringRef)> IsWanted) {
  auto Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Profile P;
  BlockProfile Last;
  auto Read = [&](const JSONNode &Kernel) {
    Kernel.allowKeys({"name", "file", "parameters", "blocks"});
    std::optional<JSONNode> File = Kernel.find("file");
    Profile::Key Key = {Kernel.require("name").string(),
                        File ? File->string() : "",
                        Kernel.require("parameters").string()};
    auto *Blocks = !IsWanted || IsWanted(Key[0]) ? &P.Kernels[Key] : nullptr;
    for (const JSONNode &Node : Kernel.require("blocks").elements())
      if (Dim3 Block = readBlock(Node, Last); Blocks)
        merge((*Blocks)[Block], Last);
    P.IsEmpty = false;
  };
  if (Error E = JSONNode::readDocument((*Buffer)->getBuffer(), Path,
                                       Profile::Version, "profile", Read))
    return E;
  return P;
}

Expected<std::vector<std::string>> Profile::filesIn(StringRef Path) {
  std::vector<std::string> Files;
  std::error_code EC = sys::fs::access(Path, sys::fs::AccessMode::Exist);
  if (!EC && !sys::fs::is_directory(Path))
    return std::vector{Path.str()};
  if (!EC)
    for (sys::fs::directory_iterator I(Path, EC), End; !EC && I != End;
         I.increment(EC))
      if (StringRef(I->path()).ends_with(".json"))
        Files.push_back(I->path());
  if (EC)
    return createStringError("cannot read " + quote(Path) + ": " +
                             EC.message());
  llvm::sort(Files);
  return Files;
}

Expected<Profile> Profile::read(StringRef Path,
                                function_ref<void(const Twine &)> Warn,
                                function_ref<bool(StringRef)> IsWanted) {
  Expected<std::vector<std::string>> Files = filesIn(Path);
  if (!Files)
    return Files.takeError();
  if (Files->empty())
    Warn("there is no profile in " + quote(Path) +
         "; record one with --subarch-profile-generate");
  Profile All;
  for (const std::string &File : *Files) {
    Expected<Profile> One = readOne(File, IsWanted);
    if (!One) {
      Warn("ignoring a corrupt profile: " + toString(One.takeError()));
      continue;
    }
    All.IsEmpty &= One->IsEmpty;
    for (const auto &[Kernel, Blocks] : One->Kernels) {
      auto &Merged = All.Kernels[Kernel];
      for (const auto &[Block, P] : Blocks)
        merge(Merged[Block], P);
    }
  }
  return All;
}

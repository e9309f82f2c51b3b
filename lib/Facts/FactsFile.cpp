//===- FactsFile.cpp - Launch facts as JSON -------------------------------===//

#include "subarch/Facts/FactsFile.h"
#include "JSONReader.h"

using namespace llvm;
using namespace subarch;

static uint32_t readSize(const JSONNode &Node) {
  return Node.integer(1, Interval::Unbounded);
}

static Interval readInterval(const JSONNode &Node) {
  if (!Node.value().getAsObject())
    return Interval::exactly(readSize(Node));
  Node.allowKeys({"min", "max"});
  Interval I;
  if (auto Min = Node.find("min"))
    I.Min = readSize(*Min);
  if (auto Max = Node.find("max"))
    I.Max = readSize(*Max);
  if (I.isEmpty())
    Node.fail("min is greater than max");
  return I;
}

/// As in dim3, axes that are left out are 1.
static Shape readShape(const JSONNode &Node) {
  Shape S = exactShape({1, 1, 1});
  std::vector<JSONNode> Axes =
      Node.value().getAsArray() ? Node.elements() : std::vector{Node};
  if (Axes.empty() || Axes.size() > S.size())
    Node.fail("expected one to three axes");
  for (auto [Axis, Size] : zip(S, Axes))
    Axis = readInterval(Size);
  return S;
}

static KernelEntry readKernel(const JSONNode &Node) {
  Node.allowKeys({"name", "block", "grid", "max_threads", "cluster",
                  "max_cluster_blocks", "min_blocks_per_sm",
                  "min_waves_per_eu"});
  KernelEntry Entry;
  Entry.Name = StringRef(Node.require("name").string()).trim();
  LaunchFacts Facts;
  if (auto Block = Node.find("block"))
    Facts.Block = readShape(*Block);
  if (auto Grid = Node.find("grid"))
    Facts.Grid = readShape(*Grid);
  if (auto Cluster = Node.find("cluster")) {
    Facts.Cluster = asExact(readShape(*Cluster));
    if (!Facts.Cluster)
      Cluster->fail("expected exact sizes; use max_cluster_blocks for a limit");
  }
  for (auto [Key, Field] :
       {std::pair{"max_threads", &Facts.Threads.Max},
        std::pair{"max_cluster_blocks", &Facts.MaxClusterBlocks},
        std::pair{"min_blocks_per_sm", &Facts.MinBlocksPerSM},
        std::pair{"min_waves_per_eu", &Facts.MinWavesPerEU}})
    if (auto Value = Node.find(Key))
      *Field = readSize(*Value);
  if (!(Facts == LaunchFacts()))
    Facts.Origins = FromFile;
  Entry.Declared.intersect(Facts);
  if (Entry.Declared.isImpossible())
    Node.fail("no launch fits: the block is larger than max_threads, or the "
              "cluster is larger than max_cluster_blocks or does not divide "
              "the grid");
  return Entry;
}

Expected<FactsFile> FactsFile::parse(StringRef Text, StringRef Path) {
  FactsFile File;
  auto Read = [&](const JSONNode &Root) {
    Root.allowKeys({"version", "kernels"});
    for (const JSONNode &Kernel : Root.require("kernels").elements())
      File.Kernels.push_back(readKernel(Kernel));
  };
  if (Error E = JSONNode::readDocument(Text, Path, Version, Read))
    return E;
  return File;
}

Expected<FactsFile> FactsFile::read(StringRef Path) {
  auto Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return parse((*Buffer)->getBuffer(), Path);
}

//===- FactsFile.cpp - Launch facts as JSON -------------------------------===//

#include "subarch/Facts/FactsFile.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace subarch;

LaunchFacts LaunchSite::facts() const {
  LaunchFacts Facts{Block, Grid};
  // Both runtimes count the grid in whole blocks.
  Facts.Uniform = true;
  Facts.Origins = FromLaunches;
  Facts.intersect({});
  return Facts;
}

static uint32_t readSize(const JSONNode &Node) {
  return Node.integer(1, Interval::Unbounded);
}

static Interval readInterval(const JSONNode &Node, uint32_t Least) {
  auto Read = [&](const JSONNode &Number) {
    return Number.integer(Least, Interval::Unbounded);
  };
  if (!Node.isObject())
    return Interval::exactly(Read(Node));
  Node.allowKeys({"min", "max"});
  Interval I;
  if (auto Min = Node.find("min"))
    I.Min = Read(*Min);
  if (auto Max = Node.find("max"))
    I.Max = Read(*Max);
  if (I.isEmpty())
    Node.fail("min is greater than max");
  return I;
}

/// As in dim3, axes that are left out are 1.
static Shape readShape(const JSONNode &Node, uint32_t Least = 1) {
  Shape S = exactShape({1, 1, 1});
  if (!Node.isArray()) {
    S[0] = readInterval(Node, Least);
    return S;
  }
  if (size_t Axes = range_size(Node.elements()); !Axes || Axes > S.size())
    Node.fail("expected one to three axes");
  for (auto [Axis, Size] : zip(S, Node.elements()))
    Axis = readInterval(Size, Least);
  return S;
}

static LaunchSite readLaunch(const JSONNode &Node) {
  Node.allowKeys({"file", "line", "column", "block", "grid", "shared"});
  LaunchSite Site;
  if (auto File = Node.find("file"))
    Site.Place = {File->string(), readSize(Node.require("line")),
                  unsigned(Node.require("column").integer(0, UINT32_MAX))};
  Site.Block = readShape(Node.require("block"), 0);
  Site.Grid = readShape(Node.require("grid"), 0);
  Site.Shared = readInterval(Node.require("shared"), 0);
  return Site;
}

static KernelCopy readCopy(const JSONNode &Node) {
  Node.allowKeys({"name", "block", "grid", "arguments", "reason"});
  LaunchFacts Facts{readShape(Node.require("block")),
                    readShape(Node.require("grid"))};
  if (auto Arguments = Node.find("arguments"))
    Facts.Arguments = parseArguments(Arguments->string());
  return {Node.require("name").string(), Facts,
          Node.require("reason").string()};
}

static constexpr std::pair<StringLiteral, bool HandleUses::*> HandleFlags[] = {
    {"shared", &HandleUses::IsShared},
    {"replaceable", &HandleUses::IsReplaceable},
    {"sets_memory", &HandleUses::SetsMemory},
    {"sets_other", &HandleUses::SetsOther},
    {"launch_attributes", &HandleUses::HasLaunchAttributes}};

static void readHost(const JSONNode &Node, KernelEntry &Entry) {
  Node.allowKeys({"launches", "proved", "obstacle", "needs_private_stub",
                  "needs_default_shared", "copies", "parameter_count",
                  "shared_stub", "handle"});
  Entry.FromHost = true;
  for (const JSONNode &Launch : Node.require("launches").elements())
    Entry.Launches.push_back(readLaunch(Launch));
  Entry.Proved = Node.require("proved").boolean();
  if (!Entry.Proved)
    Entry.Unproved = Node.require("obstacle").string();
  if (auto Flag = Node.find("needs_private_stub"))
    Entry.NeedsPrivateStub = Flag->boolean();
  if (auto Handle = Node.find("handle")) {
    for (auto [Key, Flag] : HandleFlags)
      Entry.Handle.*Flag = Handle->require(Key).boolean();
    Entry.Handle.QueriedThreads =
        Handle->require("queried_threads").integer(0, UINT32_MAX);
  }
  if (auto Copies = Node.find("copies")) {
    Entry.ParameterCount =
        Node.require("parameter_count").integer(0, UINT32_MAX);
    for (const JSONNode &Copy : Copies->elements())
      Entry.Copies.push_back(readCopy(Copy));
  }
}

static KernelEntry readKernel(const JSONNode &Node) {
  Node.allowKeys({"name", "block", "grid", "max_threads", "cluster",
                  "max_cluster_blocks", "min_blocks_per_sm", "min_waves_per_eu",
                  "host"});
  KernelEntry Entry;
  Entry.Name = StringRef(Node.require("name").string()).trim();
  if (auto Host = Node.find("host"))
    readHost(*Host, Entry);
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

static Error parseEach(StringRef Text, StringRef Path,
                       function_ref<void(KernelEntry &&)> Take) {
  return JSONNode::readDocument(Text, Path, FactsFile::Version, "kernels",
                                [&](JSONNode Node) { Take(readKernel(Node)); });
}

Expected<FactsFile> FactsFile::parse(StringRef Text, StringRef Path) {
  FactsFile File;
  if (Error E = parseEach(Text, Path, [&](KernelEntry &&Entry) {
        File.Kernels.push_back(std::move(Entry));
      }))
    return E;
  return File;
}

Error FactsFile::readEach(StringRef Path,
                          function_ref<void(KernelEntry &&)> Take) {
  auto Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return parseEach((*Buffer)->getBuffer(), Path, Take);
}

Expected<FactsFile> FactsFile::read(StringRef Path) {
  auto Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return parse((*Buffer)->getBuffer(), Path);
}

static json::Value asJSON(Interval I) {
  if (I.isExact())
    return I.Min;
  json::Object Range{{"min", I.Min}};
  if (I.Max != Interval::Unbounded)
    Range["max"] = I.Max;
  return Range;
}

static json::Value asJSON(const Shape &S) {
  return json::Array{asJSON(S[0]), asJSON(S[1]), asJSON(S[2])};
}

static json::Value asJSON(const KernelCopy &Copy) {
  json::Object Result{{"name", Copy.Name},
                      {"block", asJSON(Copy.Facts.Block)},
                      {"grid", asJSON(Copy.Facts.Grid)},
                      {"reason", Copy.Reason}};
  if (!Copy.Facts.Arguments.empty())
    Result["arguments"] = formatArguments(Copy.Facts.Arguments);
  return Result;
}

static json::Value asJSON(const LaunchSite &Site) {
  json::Object Launch{{"block", asJSON(Site.Block)},
                      {"grid", asJSON(Site.Grid)},
                      {"shared", asJSON(Site.Shared)}};
  if (Site.Place.Line && !Site.Place.File.empty()) {
    Launch["file"] = Site.Place.File;
    Launch["line"] = Site.Place.Line;
    Launch["column"] = Site.Place.Column;
  }
  return Launch;
}

static void writeHost(json::OStream &JSON, const KernelEntry &Entry) {
  JSON.attribute("proved", Entry.Proved);
  if (!Entry.Proved)
    JSON.attribute("obstacle", Entry.Unproved);
  if (Entry.NeedsPrivateStub)
    JSON.attribute("needs_private_stub", true);
  JSON.attributeObject("handle", [&] {
    for (auto [Key, Flag] : HandleFlags)
      JSON.attribute(Key, Entry.Handle.*Flag);
    JSON.attribute("queried_threads", Entry.Handle.QueriedThreads);
  });
  if (!Entry.Copies.empty()) {
    JSON.attribute("parameter_count", Entry.ParameterCount);
    JSON.attributeArray("copies", [&] {
      for (const KernelCopy &Copy : Entry.Copies)
        JSON.value(asJSON(Copy));
    });
  }
  JSON.attributeArray("launches", [&] {
    // One line for each.
    for (const LaunchSite &Site : Entry.Launches)
      JSON.rawValue([&](raw_ostream &OS) { OS << asJSON(Site); });
  });
}

Error FactsFile::write(StringRef Path) const {
  return writeFile(Path, [&](raw_ostream &OS) {
    json::OStream JSON(OS, 2);
    JSON.object([&] {
      JSON.attribute("version", Version);
      JSON.attributeArray("kernels", [&] {
        for (const KernelEntry &Entry : Kernels)
          JSON.object([&] {
            JSON.attribute("name", Entry.Name);
            JSON.attributeObject("host", [&] { writeHost(JSON, Entry); });
          });
      });
    });
    OS << '\n';
  });
}

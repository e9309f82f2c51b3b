//===- FactsFile.cpp - Launch facts as JSON -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactsFile.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace subarch;

LaunchFacts LaunchSite::facts() const {
  LaunchFacts Facts{Block, Grid, Interval::upTo(std::max(MaxThreads, 1U))};
  // Both runtimes count the grid in whole blocks.
  Facts.Uniform = true;
  Facts.Origins = FromLaunches;
  Facts.intersect({});
  if (!MayBeEdited) {
    Facts.ArgumentFacts::intersect(Arguments);
    Facts.ConditionFacts::intersect(Relations);
  }
  return Facts;
}

static LaunchSite readLaunch(const JSONNode &Node) {
  Node.allowKeys({"file", "line", "column", "block", "grid", "shared"});
  LaunchSite Site;
  if (auto File = Node.find("file"))
    Site.Place = {File->string(),
                  unsigned(Node.require("line").integer(1, UINT32_MAX)),
                  unsigned(Node.require("column").integer(0, UINT32_MAX))};
  Site.Block = readShape(Node.require("block"), 0);
  Site.Grid = readShape(Node.require("grid"), 0);
  Site.Shared = readInterval(Node.require("shared"), 0);
  return Site;
}

static void readHost(const JSONNode &Node, KernelEntry &Entry) {
  // Files of the first release may have the last three, which only its driver
  // read.
  Node.allowKeys({"launches", "proved", "obstacle", "needs_private_stub",
                  "parameter_count", "values", "needs_default_shared", "copies",
                  "shared_stub"});
  Entry.FromHost = true;
  for (const JSONNode &Launch : Node.require("launches").elements())
    Entry.Launches.push_back(readLaunch(Launch));
  if (auto Values = Node.find("values")) {
    Entry.ParameterCount =
        Node.require("parameter_count").integer(1, UINT16_MAX);
    for (LaunchSite &Site : Entry.Launches)
      Site.Arguments.fromText({{"ranges", Values->string()}});
  }
  Entry.Proved = Node.require("proved").boolean();
  if (!Entry.Proved)
    Entry.Cause = {Obstacle::Stated, Node.require("obstacle").string()};
  if (auto Flag = Node.find("needs_private_stub"))
    Entry.NeedsPrivateStub = Flag->boolean();
}

static KernelEntry readKernel(const JSONNode &Node) {
  LaunchFacts Facts;
  SmallVector<StringRef, 16> Keys = {"name", "host"};
  LaunchFacts::forEachKind([&](auto &Kind) { append_range(Keys, Kind.Keys); },
                           Facts);
  Node.allowKeys(Keys);
  KernelEntry Entry;
  Entry.Name = StringRef(Node.require("name").string()).trim();
  if (auto Host = Node.find("host"))
    readHost(*Host, Entry);
  LaunchFacts::forEachKind([&](auto &Kind) { Kind.readJSON(Node); }, Facts);
  if (!Facts.saysSame({}))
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

Error FactsFile::readEach(StringRef Path,
                          function_ref<void(KernelEntry &&)> Take) {
  auto Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return parseEach((*Buffer)->getBuffer(), Path, Take);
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

static json::Value asJSON(const LaunchSite &Site) {
  json::Object Launch{{"block", asJSON(Site.Block)},
                      {"grid", asJSON(Site.MayBeEdited ? Shape() : Site.Grid)},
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
    JSON.attribute("obstacle", Entry.Cause.str());
  if (Entry.NeedsPrivateStub)
    JSON.attribute("needs_private_stub", true);
  JSON.attributeArray("launches", [&] {
    // One line for each that differs in more than its arguments.
    json::Value Last = nullptr;
    for (const LaunchSite &Site : Entry.Launches)
      if (std::exchange(Last, asJSON(Site)) != Last)
        JSON.rawValue([&](raw_ostream &OS) { OS << Last; });
  });
  if (!Entry.Proved || Entry.Launches.empty())
    return;
  ArgumentFacts Common = Entry.Launches.front().Arguments;
  for (const LaunchSite &Site : Entry.Launches)
    Common.join(Site.facts());
  if (ValueRanges Values = Common.Arguments; !Values.empty()) {
    JSON.attribute("parameter_count", Entry.ParameterCount);
    JSON.attribute("values", formatRanges(Values));
  }
}

Error WrittenEntries::read(StringRef Path) {
  clear();
  if (uint64_t Size = 0;
      isStream(Path) || sys::fs::file_size(Path, Size) || !Size)
    return Error::success();
  auto Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Text = (*Buffer)->getBuffer();
  if (Error E = parseEach(Text, Path, [](KernelEntry &&) {}))
    return createStringError(toString(std::move(E)) +
                             "; correct that file, or name another to write");
  Text.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return createFileError(Path, Document.takeError());
  for (json::Value &Entry : *Document->getAsObject()->getArray("kernels"))
    if (json::Object &Keys = *Entry.getAsObject();
        !Keys.erase("host") || Keys.size() > 1)
      raw_string_ostream(emplace_back()) << Entry;
  return Error::success();
}

Error FactsFile::write(StringRef Path, const WrittenEntries &Kept) const {
  return writeFile(Path, [&](raw_ostream &OS) {
    json::OStream JSON(OS, 2);
    JSON.object([&] {
      JSON.attribute("version", Version);
      JSON.attributeArray("kernels", [&] {
        for (StringRef Entry : Kept)
          JSON.rawValue(Entry);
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

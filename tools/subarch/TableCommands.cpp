//===- TableCommands.cpp - resolve, limits and config ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Output.h"
#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Installation.h"
#include "subarch/Arch/Names.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;

Expected<TargetList> subarch::readTargets(const Arguments &Args) {
  NameOptions Options;
  Options.Warn = [](const Twine &Message) {
    WithColor::warning(errs(), "subarch") << Message << '\n';
  };
  if (Args.has("--cuda"))
    if (Error E =
            parseCUDAVersion(Args.get("--cuda")).moveInto(Options.Tools.CUDA))
      return E;
  // A shell may have split a name, but several lines are one tool's output.
  std::vector<std::string> Lists;
  for (StringRef Operand : Args.Operands)
    if (Lists.empty() || Operand.contains('\n') ||
        StringRef(Lists.back()).contains('\n'))
      Lists.push_back(Operand.str());
    else
      Lists.back() += " " + Operand.str();
  Lists.resize(std::max<size_t>(Lists.size(), 1));
  TargetList Targets;
  for (StringRef List : Lists) {
    Expected<TargetList> Named = parseTargets(List, Options);
    if (!Named)
      return Named;
    Targets.add(*Named);
  }
  for (const std::string &Names : Args.getAll("--exclude")) {
    Expected<TargetList> Excluded = parseTargets(Names, Options);
    if (!Excluded)
      return Excluded;
    Targets.remove(*Excluded);
  }
  if (Targets.empty())
    return createStringError("--exclude leaves no target");
  return Options.Tools.fit(Targets, Options.Warn);
}

static void writeTarget(json::OStream &JSON, const Target &T) {
  JSON.attribute("name", T.name());
  JSON.attribute("triple", T.triple());
  JSON.attribute("cpu", T.cpu());
  JSON.attribute("features", T.features());
  JSON.attribute("code", T.Code);
  JSON.attribute("ptx", T.PTX);
  if (T.IsAPU)
    JSON.attribute("apu", true);
  if (T.Virtual)
    JSON.attribute("built_from", T.Virtual->Name);
}

Expected<Answer> subarch::runResolve(const Arguments &Args, raw_ostream &OS) {
  Expected<TargetList> Targets = readTargets(Args);
  if (!Targets)
    return Targets.takeError();
  if (Error E = Targets->checkConflicts())
    return E;

  if (Args.wantsJSON()) {
    printJSONList(OS, "targets", *Targets, writeTarget);
  } else if (Args.Format == "text") {
    std::vector<Row> Rows;
    for (const Target &T : *Targets) {
      Rows.push_back({join(T.imageNames(), ","), T.triple().str(),
                      "-mcpu=" + T.cpu().str()});
      if (!T.features().empty())
        Rows.back().push_back("-mattr=" + join(T.features(), ","));
    }
    printTable(OS, Rows);
  } else {
    Expected<std::string> Text = formatTargets(*Targets, Args.Format);
    if (!Text)
      return Text.takeError();
    OS << *Text << '\n';
  }
  return Yes;
}

using Columns = std::vector<std::pair<StringRef, json::Value>>;

static Columns allColumnsOf(const Arch &A) {
  Columns C = {{"family", A.Family},
               {"max_threads_per_block", A.MaxThreadsPerBlock},
               {"max_block", json::Array(A.MaxBlock)},
               {"max_grid", json::Array(A.MaxGrid)},
               {"warp_size", A.WarpSize},
               {"max_threads_per_sm", A.MaxThreadsPerSM},
               {"max_blocks_per_sm", A.MaxBlocksPerSM},
               {"shared_per_sm", A.SharedPerSM},
               {"shared_per_block", A.SharedPerBlock},
               {"shared_per_block_opt_in", A.SharedPerBlockOptIn},
               {"max_portable_cluster", A.MaxPortableCluster},
               {"first_llvm", A.FirstLLVM}};
  if (A.traits().HasPTX) {
    C.insert(C.end(), {{"registers_per_sm", A.NV.RegistersPerSM},
                       {"registers_per_block", A.NV.RegistersPerBlock},
                       {"registers_per_thread", A.NV.RegistersPerThread},
                       {"min_ptx", formatVersion(A.NV.MinPTX)},
                       {"first_cuda", formatVersion(A.NV.FirstCUDA)}});
    if (A.NV.LastCUDA)
      C.emplace_back("last_cuda", formatVersion(A.NV.LastCUDA));
  }
  if (!A.traits().HasWavesPerEU)
    return C;
  json::Array Sizes;
  for (unsigned Size : {32, 64})
    if (A.supportsWarpSize(Size))
      Sizes.push_back(Size);
  C.insert(C.end(), {{"max_work_items", A.MaxWorkItems},
                     {"warp_sizes", std::move(Sizes)},
                     {"max_waves_per_eu", A.AMD.MaxWavesPerEU},
                     {"vgprs_per_eu",
                      (A.WarpSize == 32 ? A.AMD.Wave32 : A.AMD.Wave64).Total},
                     {"xnack", A.AMD.HasXNACK},
                     {"sramecc", A.AMD.HasSRAMECC}});
  if (!A.AMD.CoveredBy.empty())
    C.emplace_back("generic_target", A.AMD.CoveredBy);
  return C;
}

static Columns columnsOf(const Arch &A) {
  Columns C = allColumnsOf(A);
  for (auto &[Key, Value] : C)
    if (!A.hasAllLimits() && Value == 0 && Key != "max_portable_cluster")
      Value = nullptr;
  return C;
}

static std::string asText(const json::Value &V) {
  if (V.getAsNull())
    return "unknown";
  if (const json::Array *Elements = V.getAsArray())
    return join(map_range(*Elements, asText), ", ");
  if (std::optional<StringRef> Text = V.getAsString())
    return Text->str();
  return formatv("{0}", V);
}

Expected<Answer> subarch::runLimits(const Arguments &Args, raw_ostream &OS) {
  Expected<TargetList> Targets = readTargets(Args);
  if (!Targets)
    return Targets.takeError();

  if (!Args.wantsJSON()) {
    ListSeparator Gap("\n");
    for (const Target &T : *Targets) {
      std::vector<Row> Rows;
      for (const auto &[Key, Value] : columnsOf(*T.Processor))
        Rows.push_back({"  " + Key.str(), asText(Value)});
      printTable(OS << Gap << T.name() << '\n', Rows);
    }
    return Yes;
  }
  printJSONList(OS, "targets", *Targets,
                [](json::OStream &JSON, const Target &T) {
                  JSON.attribute("name", T.name());
                  for (const auto &[Key, Value] : columnsOf(*T.Processor))
                    JSON.attribute(Key, Value);
                });
  return Yes;
}

Expected<Answer> subarch::runConfig(const Arguments &Args, raw_ostream &OS) {
  if (!Args.Operands.empty())
    return createStringError("unexpected " + quote(Args.Operands.front()) +
                             "; give --plugin, or see 'subarch config --help'");
  Installation Tree(Args.Argv.front());
  // A build tree has only a link to them, which a search would not follow.
  std::string Headers =
      sys::path::parent_path(canonicalPath(Tree.includeDir() + "/subarch"))
          .str();
  const struct {
    StringRef Flag, Key;
    std::string Path;
  } Paths[] = {{"--plugin", "plugin", Tree.plugin()},
               {"--llvm-bindir", "llvm_bindir", Installation::llvmBinDir()},
               {"--include", "include", Headers},
               {"--clang-config", "clang_config", Tree.clangConfig()},
               {"--cmake-dir", "cmake_dir", Tree.cmakeDir()}};
  bool All = none_of(Paths, [&](const auto &P) { return Args.has(P.Flag); });

  if (Args.wantsJSON()) {
    printJSON(OS, [&](json::OStream &JSON) {
      for (const auto &P : Paths)
        if (All || Args.has(P.Flag))
          JSON.attribute(P.Key, json::fixUTF8(P.Path));
    });
    return Yes;
  }
  std::vector<Row> Rows;
  for (const auto &P : Paths) {
    if (All)
      Rows.push_back({P.Flag.str(), P.Path});
    else if (Args.has(P.Flag))
      Rows.push_back({P.Path});
  }
  printTable(OS, Rows);
  return Yes;
}

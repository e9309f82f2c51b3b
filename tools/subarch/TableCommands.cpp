//===- TableCommands.cpp - resolve, limits, list and config ---------------===//

#include "Commands.h"
#include "Output.h"
#include "subarch/Arch/Installation.h"
#include "subarch/Arch/Names.h"
#include "subarch/Arch/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace subarch;

static Expected<TargetList> readTargets(const Arguments &Args) {
  Expected<TargetList> Targets = parseTargets(join(Args.Operands, " "));
  if (!Targets)
    return Targets;
  for (const std::string &Names : Args.getAll("--exclude")) {
    Expected<TargetList> Excluded = parseTargets(Names);
    if (!Excluded)
      return Excluded;
    Targets->remove(*Excluded);
  }
  if (Targets->empty())
    return createStringError("--exclude leaves no target");
  return Targets;
}

Expected<Answer> subarch::runResolve(const Arguments &Args, raw_ostream &OS) {
  Expected<StringRef> Format = Args.format();
  if (!Format)
    return Format.takeError();
  Expected<TargetList> Targets = readTargets(Args);
  if (!Targets)
    return Targets.takeError();
  if (Error E = Targets->checkConflicts())
    return E;

  if (*Format == "text") {
    std::vector<Row> Rows;
    for (const Target &T : *Targets) {
      Rows.push_back({T.name(), T.triple().str(), "-mcpu=" + T.cpu().str()});
      if (!T.features().empty())
        Rows.back().push_back("-mattr=" + join(T.features(), ","));
    }
    printTable(OS, Rows);
    return Yes;
  }
  printJSON(OS, [&](json::OStream &JSON) {
    JSON.attributeArray("targets", [&] {
      for (const Target &T : *Targets)
        JSON.object([&] {
          JSON.attribute("name", T.name());
          JSON.attribute("triple", T.triple());
          JSON.attribute("cpu", T.cpu());
          JSON.attribute("features", T.features());
          JSON.attribute("code", T.Code);
          JSON.attribute("ptx", T.PTX);
        });
    });
  });
  return Yes;
}

using Columns = std::vector<std::pair<StringRef, json::Value>>;

static Columns columnsOf(const Arch &A) {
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
  if (A.isNVIDIA()) {
    C.insert(C.end(), {{"registers_per_sm", A.NV.RegistersPerSM},
                       {"registers_per_block", A.NV.RegistersPerBlock},
                       {"registers_per_thread", A.NV.RegistersPerThread},
                       {"min_ptx", formatVersion(A.NV.MinPTX)},
                       {"first_cuda", formatVersion(A.NV.FirstCUDA)}});
    if (A.NV.LastCUDA)
      C.emplace_back("last_cuda", formatVersion(A.NV.LastCUDA));
    return C;
  }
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

static std::string asText(const json::Value &V) {
  if (const json::Array *Elements = V.getAsArray())
    return join(map_range(*Elements, asText), ", ");
  if (std::optional<StringRef> Text = V.getAsString())
    return Text->str();
  return formatv("{0}", V);
}

Expected<Answer> subarch::runLimits(const Arguments &Args, raw_ostream &OS) {
  Expected<StringRef> Format = Args.format();
  if (!Format)
    return Format.takeError();
  Expected<TargetList> Targets = readTargets(Args);
  if (!Targets)
    return Targets.takeError();

  if (*Format == "text") {
    ListSeparator Gap("\n");
    for (const Target &T : *Targets) {
      std::vector<Row> Rows;
      for (const auto &[Key, Value] : columnsOf(*T.Processor))
        Rows.push_back({"  " + Key.str(), asText(Value)});
      printTable(OS << Gap << T.name() << '\n', Rows);
    }
    return Yes;
  }
  printJSON(OS, [&](json::OStream &JSON) {
    JSON.attributeArray("targets", [&] {
      for (const Target &T : *Targets)
        JSON.object([&] {
          JSON.attribute("name", T.name());
          for (const auto &[Key, Value] : columnsOf(*T.Processor))
            JSON.attribute(Key, Value);
        });
    });
  });
  return Yes;
}

static std::vector<StringRef> aliasesOf(const Arch &A) {
  std::vector<StringRef> Aliases;
  for (const ArchAlias &Alias : allAliases())
    if (Alias.Name == A.Name)
      Aliases.push_back(Alias.Alias);
  return Aliases;
}

Expected<Answer> subarch::runList(const Arguments &Args, raw_ostream &OS) {
  Expected<StringRef> Format = Args.format();
  if (!Format)
    return Format.takeError();
  std::string Text = join(Args.Operands, " ");
  std::string Lower = StringRef(Text).lower();
  if (Lower.find_first_of("*?[") == std::string::npos)
    Lower = "*" + Lower + "*";
  Expected<GlobPattern> Pattern = GlobPattern::create(Lower);
  if (!Pattern)
    return createStringError("bad pattern " + quote(Text) + ": " +
                             toString(Pattern.takeError()));
  auto Matches = [&](StringRef Name) { return Pattern->match(Name.lower()); };

  std::vector<const Arch *> Archs;
  for (const Arch &A : allArchs())
    if (Matches(A.Name) || Matches(A.Family) || Matches(vendorName(A.Maker)) ||
        any_of(aliasesOf(A), Matches))
      Archs.push_back(&A);

  if (*Format == "text") {
    std::vector<Row> Rows;
    Rows.reserve(Archs.size());
    for (const Arch *A : Archs)
      Rows.push_back({A->Name.str(), vendorName(A->Maker).str(),
                      A->Family.str(), join(aliasesOf(*A), ", ")});
    printTable(OS, Rows);
    if (Rows.empty())
      errs() << "subarch: nothing matches " << quote(Text) << '\n';
    return Rows.empty() ? No : Yes;
  }
  printJSON(OS, [&](json::OStream &JSON) {
    JSON.attributeArray("targets", [&] {
      for (const Arch *A : Archs)
        JSON.object([&] {
          JSON.attribute("name", A->Name);
          JSON.attribute("vendor", vendorName(A->Maker));
          JSON.attribute("family", A->Family);
          JSON.attribute("aliases", aliasesOf(*A));
        });
    });
  });
  return Archs.empty() ? No : Yes;
}

Expected<Answer> subarch::runConfig(const Arguments &Args, raw_ostream &OS) {
  if (!Args.Operands.empty())
    return createStringError("unexpected " + quote(Args.Operands.front()) +
                             "; give --plugin, --llvm-bindir or --include");
  Expected<StringRef> Format = Args.format();
  if (!Format)
    return Format.takeError();
  Installation Tree(Args.Argv0);
  const struct {
    StringRef Flag, Key;
    std::string Path;
  } Paths[] = {{"--plugin", "plugin", Tree.plugin()},
               {"--llvm-bindir", "llvm_bindir", Installation::llvmBinDir()},
               {"--include", "include", Tree.includeDir()}};
  bool All = none_of(Paths, [&](const auto &P) { return Args.has(P.Flag); });

  if (*Format == "json") {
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

//===- Driver.cpp - subarch-clang -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Command parses the words, and Backend/Clang splits them into steps and runs
// those. What is left here is the order, the report and the check of a link.
//
//===----------------------------------------------------------------------===//

#include "subarch/Driver/Driver.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/Clang/PluginCheck.h"
#include "Backend/Clang/RunStep.h"
#include "CMakeQuirks.h"
#include "CacheKey.h"
#include "Command/ClangFlags.h"
#include "Command/EditedIR.h"
#include "Command/OwnFlags.h"
#include "MisreadFlags.h"
#include "Results.h"
#include "Support/ScratchFolder.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace subarch;

static Error checkOwnPlugin(const std::string &Path) {
  Expected<bool> IsOurs = checkPlugin(Path);
  if (!IsOurs || *IsOurs)
    return IsOurs.takeError();
  return createStringError("the plugin " + quote(Path) +
                           " is missing or damaged; reinstall Subarch");
}

/// Every target's job reads the source, and a pipe can be read only once.
static Error saveStandardInput(StringRef Path) {
  auto Text = MemoryBuffer::getSTDIN();
  if (!Text)
    return createFileError("<stdin>", Text.getError());
  return appendToFile(Path, (*Text)->getBuffer());
}

static StringRef outputOf(const CommandLine &Line, StringRef Default) {
  const ClangArg *Output = Line.last({options::OPT_o});
  return Output ? Output->Value : Default;
}

static Expected<int> runSteps(const DriverContext &Context,
                              ArrayRef<Step> Steps) {
  const CommandLine &Line = Context.Line;
  bool DryRun = Line.has(options::OPT__HASH_HASH_HASH);
  ScratchFolder Scratch;
  if (Error E = DryRun ? Error::success() : Scratch.enter())
    return E;
  std::optional<ScratchFile> Input;
  if (!DryRun && any_of(Line.Arguments, [](const ClangArg &A) {
        return A.is(options::OPT_INPUT) && A.Value == "-";
      }))
    if (Error E = saveStandardInput(Input.emplace().path()))
      return E;

  // The outputs of one command come all together or not at all.
  std::vector<StringRef> Written;
  Session Results{{CompileGoal::Object, Line.Own.Report.has_value(),
                   Line.Own.WholeProgram}};
  for (const Step &S : Steps) {
    if (!DryRun && !S.RenamedOutput.empty())
      Written.push_back(S.RenamedOutput);
    auto Run = [&](const Step &Part) {
      return runStep(Context, Part, Input ? Input->path() : "", Results);
    };
    if (Expected<int> Status =
            preprocessesForCache(Line) ? runForCache(Context, S, Run) : Run(S);
        !Status || *Status) {
      for_each(Written, discard);
      return Status;
    }
  }
  if (Line.Own.Report && !DryRun && !stopsBeforeIR(Line))
    if (Error E = writeReport(Line.Own, outputOf(Line, "."),
                              std::move(Results.Records))) {
      for_each(Results.Outputs, discard);
      return E;
    }
  for (StringRef Path : Written)
    errs() << Context.Program << ": wrote " << Path << '\n';
  return 0;
}

static bool linksWithFacts(const CommandLine &Line) {
  return !Line.Own.FactsFiles.empty() && isLinking(Line) &&
         !wantsDeviceOnly(Line) &&
         !Line.has(options::OPT__HASH_HASH_HASH, options::OPT_r);
}

/// A device link is where kernels meet OpenMP's runtime and other files.
static std::vector<std::string>
flagsForDeviceLink(const DriverContext &Context) {
  const CommandLine &Line = Context.Line;
  bool Offloads =
      Line.has(options::OPT_fgpu_rdc, options::OPT_offload_link) ||
      (usesOpenMP(Line) && (Line.namesTargets() || !Line.Targets.empty() ||
                            Line.has(compat::OffloadTargets)));
  if (!Offloads || !isLinking(Line) || Line.Own.bounds() == BoundsLevel::Off)
    return {};
  std::vector<std::string> Flags = {"--start-no-unused-arguments"};
  for (Vendor V : AllVendors)
    if ((!traitsOf(V).HasPTX || compat::NVLinkTakesPlugins) &&
        (Line.Targets.empty() || !Line.Targets.only(V).empty()))
      // NVIDIA's link would hand an option of its own to nvlink.
      append_range(Flags,
                   std::array{"-Xoffload-linker-" + vendorTriple(V).str(),
                              byVendor<std::string>(V, "--plugin-opt=-", "--") +
                                  "load-pass-plugin=" + Context.Tree.plugin()});
  Flags.emplace_back("--end-no-unused-arguments");
  return Flags;
}

static Expected<int> run(DriverContext &Context, ArrayRef<const char *> Words) {
  if (Error E = checkClang(Context.Clang))
    return E;
  std::vector<std::string> AsGiven(Words.begin(), Words.end());
  if (!Words.empty() && StringRef(Words.front()).starts_with("-cc1"))
    return becomeProgram(Context.Clang, AsGiven);

  BumpPtrAllocator Allocator;
  SmallVector<const char *> Expanded(Words);
  std::string FromHIPCC =
      "@" + sys::Process::GetEnv(OwnFlagsVariable).value_or("");
  if (FromHIPCC != "@")
    Expanded.insert(Expanded.begin(), FromHIPCC.c_str());
  if (Error E = cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  if (Error E = CommandLine::parse(Expanded).moveInto(Context.Line))
    return E;
  adaptToCMake(Context.Line);
  const CommandLine &Line = Context.Line;
  // Names such as "all" depend on the toolkit.
  bool NamesTargets = Line.namesTargets();
  if (NamesTargets)
    Context.SDK = findToolkits(Context);
  if (Error E = Context.Line.resolveTargets(
          {Context.toolchain(),
           [&](const Twine &Message) { warn(Context, Message); }}))
    return E;
  if (Line.has(options::OPT_help, options::OPT__help_hidden))
    printOwnFlags(outs());
  Expected<std::vector<Input>> Inputs = classifyInputs(Line);
  if (!Inputs)
    return Inputs.takeError();
  if (Error E = checkEditedIR(Line, *Inputs))
    return E;
  if (isPlainCommand(Line, *Inputs)) {
    // A response file may be longer than any command line.
    bool HasOwnFlags = Line.HasOwnTargets || !Line.OwnWords.empty();
    std::vector<std::string> Plain = HasOwnFlags ? Line.words() : AsGiven;
    if (compat::HasOffloadJobs && Line.Own.Jobs > 1 && isLinking(Line))
      Plain.insert(Plain.begin(),
                   {"--start-no-unused-arguments",
                    "--offload-jobs=" + std::to_string(Line.Own.Jobs),
                    "--end-no-unused-arguments"});
    if (!Inputs->empty())
      append_range(Plain, flagsForDeviceLink(Context));
    if (!linksWithFacts(Line) || Inputs->empty())
      return becomeProgram(Context.Clang, Plain);
    Plain.insert(Plain.begin(), Context.Clang);
    Expected<int> Status = runProgram(Plain);
    if (Status && !*Status)
      checkLinkedFacts(Context, outputOf(Line, "a.out"));
    return Status;
  }

  if (Error E = nvcc::refuseMisreadFlags(Line))
    return E;
  if (Error E = checkOwnPlugin(Context.Tree.plugin()))
    return E;
  warnOfUnlinkedTargets(Context);
  InitializeAllTargetInfos();
  if (!NamesTargets)
    Context.SDK = findToolkits(Context);
  Expected<std::vector<Step>> Steps = makeSteps(Context, *Inputs);
  if (!Steps)
    return Steps.takeError();
  for (Step &S : *Steps)
    append_range(S.Words, flagsForDeviceLink(Context));
  Expected<int> Status = runSteps(Context, *Steps);
  if (Status && !*Status && linksWithFacts(Line) &&
      none_of(*Inputs, std::mem_fn(&Input::isDeviceOnly)))
    checkLinkedFacts(Context, outputOf(Line, "a.out"));
  return Status;
}

int subarch::runDriver(ArrayRef<const char *> Argv) {
  StringRef Program = sys::path::filename(Argv.front());
  DriverContext Context{Program.str(),
                        Installation::llvmBinDir() +
                            (Program.contains("++") ? "/clang++" : "/clang"),
                        Installation(Argv.front())};
  Expected<int> Status = run(Context, Argv.drop_front());
  if (Status)
    return *Status;
  WithColor::error(errs(), Program) << toString(Status.takeError()) << '\n';
  return 1;
}

//===- Plugin.cpp - The pass plugin's entry point -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// llvm-plugin.json describes what is registered here.
//
//===----------------------------------------------------------------------===//

#include "DeclareKernels.h"
#include "DriverLink.h"
#include "PassOptions.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/LaunchBounds.h"
#include "subarch/Compat.h"
#include "subarch/Support/Spelling.h"
#include "subarch/Transforms/Device/Bounds.h"
#include "subarch/Transforms/Device/Substitute.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include SUBARCH_PASS_PLUGIN_H

using namespace llvm;
using namespace subarch;

static cl::list<std::string>
    FactsFiles("subarch-facts", cl::value_desc("file"),
               cl::desc("Facts file for the default pipelines"));
static cl::opt<bool> FactsAreShared(
    "subarch-facts-are-shared",
    cl::desc("The facts files may name kernels of other sources"));
static cl::opt<bool>
    HardwareBound("subarch-hardware-bound",
                  cl::desc("Give NVPTX kernels without a bound the table's"));
static cl::opt<bool>
    Check("subarch-check",
          cl::desc("Make kernels trap on a launch that breaks their facts"));
static cl::opt<std::string>
    Retarget("subarch-retarget", cl::value_desc("name"),
             cl::desc("Run subarch-target first in the default pipelines"));
static cl::opt<std::string>
    OpenMPHost("subarch-openmp-host", cl::value_desc("file"),
               cl::desc("The host's IR for this OpenMP source"));
static cl::opt<bool>
    Automatic("subarch-automatic", cl::init(true),
              cl::desc("Annotate and fold in the default pipelines"));
static cl::opt<unsigned> LeastMergedThreads(
    "subarch-least-merged-threads", cl::Hidden,
    cl::init(ApplyOptions().LeastMergedThreads),
    cl::desc("Lets tests merge the threads of small launches"));

namespace {

/// Parsing a pipeline can only say "unknown pass", so bad options wait here.
struct ErrorPass : PassInfoMixin<ErrorPass> {
  explicit ErrorPass(std::string Message) : Message(std::move(Message)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    diagnose(M.getContext(), DS_Error, Message);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  std::string Message;
};

} // namespace

/// Clang does not run the verifier, so a build with assertions does.
static void addVerifier(ModulePassManager &Passes) {
#ifndef NDEBUG
  Passes.addPass(VerifierPass());
#endif
}

static void addOrDefer(const Pipeline &To, StringRef Name, Error E) {
  if (E)
    To.add(ErrorPass((Name + ": " + toString(std::move(E))).str()),
           To.Text.empty() ? Name : To.Text);
}

static bool parsePass(const Pipeline &To) {
  SmallVector<StringRef> Names;
  for (const NamedPass &Pass : namedPasses()) {
    Names.push_back(Pass.Name);
    StringRef Options = To.Text;
    if (Options.consume_front(Pass.Name) &&
        (Options.empty() ||
         (Options.consume_front("<") && Options.consume_back(">")))) {
      addOrDefer(To, Pass.Name, Pass.Add(To, Options));
      return true;
    }
  }
  if (!To.Text.starts_with("subarch-"))
    return false;
  To.add(ErrorPass("unknown pass " + quote(To.Text) + " (the passes are " +
                   join(Names, ", ") + ")" +
                   didYouMean(To.Text.split('<').first, Names)));
  return true;
}

/// A driver that waits for an answer cannot do without the pass.
template <typename Pass>
static void addPhase(const Pipeline &To, Pass P, StringRef Spelling,
                     const Request &Job) {
  if (Job.AnswerPath.empty())
    To.add</*IsRequired=*/false>(std::move(P), Spelling);
  else
    To.add(std::move(P), Spelling);
}

static void addFirstPhase(const Pipeline &To, bool IsLinking) {
  To.Shared.IsStarted = true;
  BoundsOptions Options;
  addOrDefer(To, RequestOption, readRequest().moveInto(Options.Job));
  const DeviceRequest &Job = Options.Job.Device;
  if (Job.Restores)
    To.add(SubstitutePass(Job.SavedIR, /*IsEdited=*/false),
           "subarch-substitute<ir=" + Job.SavedIR + ">");
  else if (!Job.EditedIR.empty())
    To.add(SubstitutePass(Job.EditedIR, /*IsEdited=*/true),
           "subarch-substitute<ir=" + Job.EditedIR + ";edited>");
  if (!Retarget.empty())
    addOrDefer(To, Retarget.ArgStr, addRetarget(To, Retarget));
  if (Job.IsRelocatable)
    To.add(DeclareKernelsPass(), "subarch-declare-kernels");
  if (!Automatic)
    return;

  addHostJobPasses(To, Options.Job);
  std::string Text = "subarch-annotate<automatic";
  Options.IsAutomatic = true;
  for (auto [Field, IsSet, Name] :
       {std::tuple{&Options.IsLinking, IsLinking, ";linking"},
        {&Options.Check, Check, ";check"},
        {&Options.FactsAreShared, FactsAreShared, ";shared-facts"},
        {&Options.HardwareBound, HardwareBound, ";hardware-bound"}}) {
    *Field = IsSet;
    Text += IsSet ? Name : "";
  }
  Options.FactsFiles = *&FactsFiles;
  for (const std::string &Path : Options.FactsFiles)
    Text += ";facts=" + Path;
  Options.OpenMPHost = OpenMPHost;
  if (!OpenMPHost.empty())
    Text += ";openmp-host=" + OpenMPHost;
  addPhase(To, AnnotatePass(Options, To.Shared.Current), Text + ">",
           Options.Job);
}

static void addSecondPhase(const Pipeline &To) {
  SharedState &Shared = To.Shared;
  Shared.IsStarted = false;
  // The first phase reports a request that cannot be read.
  Request Job = expectedToOptional(readRequest()).value_or(Request());
  if (Automatic || !Shared.Waiting.empty())
    addPhase(To,
             ApplyPass({true, Shared.Current, Job.AnswerPath,
                        Job.Device.IsRelocatable, LeastMergedThreads}),
             "subarch-apply<optimized>", Job);
  addVerifier(To.Passes);
  for (const std::shared_ptr<bool> &Follows : std::exchange(Shared.Waiting, {}))
    *Follows = true;
}

/// Goes before the target's own passes: up to LLVM 20, NVPTX reads a kernel's
/// annotations once, and would print the directives that it saw first.
static void addToPipelineStart(ModulePassManager &Passes, SharedState &Shared) {
  ModulePassManager First;
  addFirstPhase({First, Shared}, /*IsLinking=*/false);
  addVerifier(First);
  First.addPass(std::move(Passes));
  if (Automatic)
    Pipeline{First, Shared}.add(ForgetRangesPass(), "subarch-forget-ranges");
  Passes = std::move(First);
}

static void registerCallbacks(PassBuilder &PB) {
  registerAnalyses(PB);
  auto Shared = std::make_shared<SharedState>();
  Shared->Names = PB.getPassInstrumentationCallbacks();
  PB.registerPipelineParsingCallback(
      [=](StringRef Text, ModulePassManager &Passes, auto) {
        return parsePass({Passes, *Shared, Text});
      });
  PB.registerPipelineStartEPCallback([=](ModulePassManager &Passes, auto) {
    addToPipelineStart(Passes, *Shared);
  });
  // A link's pipelines have no such start.
  auto AtLink = [=](ModulePassManager &Passes, auto...) {
    if (!Shared->IsStarted)
      addFirstPhase({Passes, *Shared}, /*IsLinking=*/true);
  };
  PB.registerPipelineEarlySimplificationEPCallback(AtLink);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(AtLink);
  auto AtEnd = [=](ModulePassManager &Passes, auto...) {
    addSecondPhase({Passes, *Shared});
  };
  PB.registerOptimizerLastEPCallback(AtEnd);
  PB.registerFullLinkTimeOptimizationLastEPCallback(AtEnd);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Subarch", SUBARCH_VERSION,
          registerCallbacks};
}

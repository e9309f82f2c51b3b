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
static cl::opt<bool>
    Automatic("subarch-automatic", cl::init(true),
              cl::desc("Annotate and fold in the default pipelines"));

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

static void addOrDefer(ModulePassManager &Passes, StringRef Name, Error E) {
  if (E)
    Passes.addPass(ErrorPass((Name + ": " + toString(std::move(E))).str()));
}

static bool parsePass(StringRef Text, const Pipeline &To) {
  ModulePassManager &Passes = To.Passes;
  SmallVector<StringRef> Names;
  for (const NamedPass &Pass : namedPasses()) {
    Names.push_back(Pass.Name);
    StringRef Options = Text;
    if (Options.consume_front(Pass.Name) &&
        (Options.empty() ||
         (Options.consume_front("<") && Options.consume_back(">")))) {
      addOrDefer(Passes, Pass.Name, Pass.Add(To, Options));
      return true;
    }
  }
  if (!Text.starts_with("subarch-"))
    return false;
  Passes.addPass(ErrorPass("unknown pass " + quote(Text) + " (the passes are " +
                           join(Names, ", ") + ")" +
                           didYouMean(Text.split('<').first, Names)));
  return true;
}

static void addFirstPhase(const Pipeline &To) {
  ModulePassManager &Passes = To.Passes;
  BoundsOptions Options;
  addOrDefer(Passes, RequestOption, readRequest().moveInto(Options.Job));
  const DeviceRequest &Job = Options.Job.Device;
  if (Job.Restores)
    Passes.addPass(SubstitutePass(Job.SavedIR, /*IsEdited=*/false));
  else if (!Job.EditedIR.empty())
    Passes.addPass(SubstitutePass(Job.EditedIR, /*IsEdited=*/true));
  if (!Retarget.empty())
    addOrDefer(Passes, Retarget.ArgStr, addRetarget(To, Retarget));
  if (Job.IsRelocatable)
    Passes.addPass(DeclareKernelsPass());
  if (!Automatic)
    return;
  addHostJobPasses(Passes, Options.Job);
  Options.Check = Check;
  Options.IsWholeUnit = true;
  Options.FactsFiles = *&FactsFiles;
  Options.FactsAreShared = FactsAreShared;
  Options.HardwareBound = HardwareBound;
  Passes.addPass(AnnotatePass(std::move(Options), To.Current));
}

/// Goes before the target's own passes: up to LLVM 20, NVPTX reads a kernel's
/// annotations once, and would print the directives that it saw first.
static void addToPipelineStart(ModulePassManager &Passes,
                               const std::shared_ptr<Plan> &Current) {
  ModulePassManager First;
  addFirstPhase({First, Current});
  addVerifier(First);
  First.addPass(std::move(Passes));
  if (Automatic)
    First.addPass(ForgetRangesPass());
  Passes = std::move(First);
}

static void registerCallbacks(PassBuilder &PB) {
  registerAnalyses(PB);
  // Tells each subarch-bounds so far whether a default pipeline follows it.
  auto Waiting = std::make_shared<std::vector<std::shared_ptr<bool>>>();
  auto Current = std::make_shared<Plan>();
  PB.registerPipelineParsingCallback(
      [=](StringRef Text, ModulePassManager &Passes, auto) {
        if (!parsePass(Text, {Passes, Current}))
          return false;
        if (Text.starts_with("subarch-bounds"))
          Passes.addPass(ApplyPass(
              {false, Waiting->emplace_back(std::make_shared<bool>(false)),
               Current}));
        return true;
      });
  PB.registerPipelineStartEPCallback([=](ModulePassManager &Passes, auto) {
    addToPipelineStart(Passes, Current);
  });
  PB.registerOptimizerLastEPCallback([=](ModulePassManager &Passes, auto...) {
    // The first phase reports a request that cannot be read.
    Request Job = expectedToOptional(readRequest()).value_or(Request());
    if (Automatic || !Waiting->empty())
      Passes.addPass(ApplyPass(
          {true, nullptr, Current, Job.AnswerPath, Job.Device.IsRelocatable}));
    addVerifier(Passes);
    for (const std::shared_ptr<bool> &Follows : std::exchange(*Waiting, {}))
      *Follows = true;
  });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Subarch", SUBARCH_VERSION,
          registerCallbacks};
}

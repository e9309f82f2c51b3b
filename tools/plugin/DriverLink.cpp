//===- DriverLink.cpp - The plugin's side of the driver's jobs ------------===//

#include "DriverLink.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Transforms/Device/Substitute.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;

// These pass between the driver and the plugin, and may change in any release.
static cl::opt<std::string> LaunchesOut("subarch-host-out", cl::ReallyHidden);
static cl::opt<std::string> LaunchesAgain("subarch-host-in", cl::ReallyHidden);
static cl::opt<unsigned> MaxCopies("subarch-host-copies", cl::ReallyHidden);
static cl::opt<std::string> ProfilePath("subarch-host-profile",
                                        cl::ReallyHidden);
static cl::opt<bool> Record("subarch-host-record", cl::ReallyHidden);
static cl::opt<bool> WholeProgram("subarch-host-whole-program",
                                  cl::ReallyHidden);
static cl::opt<bool> SharedTemplates("subarch-host-shared-templates",
                                     cl::ReallyHidden);
static cl::opt<bool> StopEarly("subarch-host-stop", cl::ReallyHidden);
static cl::opt<int> Socket("subarch-host-socket", cl::init(-1),
                           cl::ReallyHidden);
static cl::opt<std::string> Image("subarch-host-image", cl::ReallyHidden);
static cl::list<std::string> Confirmations("subarch-host-confirmed",
                                           cl::ReallyHidden);
static cl::opt<std::string> LaunchesIn("subarch-device-launches",
                                       cl::ReallyHidden);
static cl::opt<std::string> WhyUnread("subarch-device-unread",
                                      cl::ReallyHidden);
static cl::opt<std::string> ConfirmationOut("subarch-device-confirm",
                                            cl::ReallyHidden);
static cl::opt<std::string> Processor("subarch-device-cpu", cl::ReallyHidden);
static cl::opt<std::string> SummaryOut("subarch-device-summary",
                                       cl::ReallyHidden);
static cl::opt<std::string> EditedIR("subarch-device-ir", cl::ReallyHidden);
static cl::list<std::string> Forgone("subarch-device-forgo", cl::ReallyHidden);
static cl::list<std::string> Dissenters("subarch-device-dissent",
                                        cl::ReallyHidden);
static cl::opt<int> MaxRegisters("subarch-device-registers", cl::ReallyHidden);
static cl::opt<bool> Relocatable("subarch-device-relocatable",
                                 cl::ReallyHidden);

/// Ends the job without output, and without clang's report of a crash.
[[noreturn]] static void leave(int Status) {
  sys::RunInterruptHandlers();
  _exit(Status);
}

static Error embedImage(Module &M) {
  GlobalVariable *Wrapper = M.getNamedGlobal("__cuda_fatbin_wrapper");
  if (!Wrapper)
    Wrapper = M.getNamedGlobal("__hip_fatbin_wrapper");
  if (!Wrapper)
    return Error::success();
  constexpr unsigned ImageField = 2;
  auto *Empty = dyn_cast_or_null<GlobalVariable>(
      Wrapper->getInitializer()->getAggregateElement(ImageField));
  if (!Empty || !Empty->getValueType()->isArrayTy())
    return createStringError("cannot find the GPU image in the host module; "
                             "use --subarch-bounds=declared");
  auto File = MemoryBuffer::getFile(Image, false, false);
  if (!File)
    return createFileError(Image, File.getError());

  // Some releases end the image with a null byte.
  Constant *Bytes = ConstantDataArray::getString(
      M.getContext(), (*File)->getBuffer(),
      Empty->getValueType()->getArrayNumElements());
  auto *Full = new GlobalVariable(M, Bytes->getType(), true,
                                  Empty->getLinkage(), Bytes, "", Empty);
  Full->copyAttributesFrom(Empty);
  Full->takeName(Empty);
  Empty->replaceAllUsesWith(Full);
  Empty->eraseFromParent();
  return Error::success();
}

namespace {

struct AwaitDevicePass : PassInfoMixin<AwaitDevicePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (M.getContext().getDiagHandlerPtr()->HasErrors)
      leave(1);
    if (StopEarly)
      leave(0);
    // The driver answers if the device jobs succeed, and else hangs up. If it
    // is gone already, SIGPIPE would leave this job's draft output behind.
    char Byte = 0;
    if (sys::RetryAfterSignal(-1, send, Socket.getValue(), &Byte, 1,
                              MSG_NOSIGNAL) != 1 ||
        sys::RetryAfterSignal(-1, read, Socket.getValue(), &Byte, 1) != 1)
      leave(1);
    if (Error E = embedImage(M))
      diagnose(M.getContext(), std::move(E));
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace

void subarch::addHostJobPasses(ModulePassManager &Passes) {
  if (!LaunchesOut.empty()) {
    Passes.addPass(LaunchesPass(
        LaunchesOut, {WholeProgram, !SharedTemplates, MaxCopies, ProfilePath},
        false));
    Passes.addPass(AwaitDevicePass());
  }
  // Before stubs change their linkage, by which a profile knows them.
  if (Record)
    Passes.addPass(RecordLaunchesPass());
  if (!Confirmations.empty())
    Passes.addPass(
        FinishStubsPass(LaunchesAgain, *&Confirmations, WholeProgram));
}

void subarch::addDeviceJobPasses(ModulePassManager &Passes) {
  if (!EditedIR.empty())
    Passes.addPass(SubstitutePass(EditedIR));
}

BoundsOptions subarch::deviceJobOptions() {
  BoundsOptions Options;
  Options.LaunchesFile = LaunchesIn;
  Options.WhyNoLaunches = WhyUnread;
  Options.ConfirmationFile = ConfirmationOut;
  Options.SummaryFile = SummaryOut;
  for (auto [Pairs, Map] : {std::pair{&Forgone, &Options.Forgone},
                            std::pair{&Dissenters, &Options.Dissenters}})
    for (StringRef Pair : *Pairs)
      (*Map)[Pair.split('=').first] = Pair.split('=').second;
  Options.MaxRegisters = std::max<int>(MaxRegisters, 0);
  Options.HasUnknownRegisterFlags = MaxRegisters < 0;
  Options.IsRelocatable = Relocatable;
  Options.Processor = Processor;
  return Options;
}

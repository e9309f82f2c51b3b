//===- Stubs.cpp - The host's side of a proof -----------------------------===//

#include "Guard.h"
#include "Transforms/SecondIdentity.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Transforms/Confirmation.h"
#include "subarch/Transforms/Host/Passes.h"

using namespace llvm;
using namespace subarch;

static PreservedAnalyses makePrivate(Module &M, const StringSet<> &Names,
                                     bool WholeProgram) {
  bool Changed = false;
  for (const HostKernel &K : findHostKernels(M)) {
    // A stub that may be shared needs every target's consent.
    if (K.Stub->isDeclarationForLinker() ||
        !(Names.contains(K.DeviceName) || (WholeProgram && !K.isShared())))
      continue;
    for (GlobalObject *Object :
         {static_cast<GlobalObject *>(K.Stub), K.Handle}) {
      Object->setLinkage(GlobalValue::InternalLinkage);
      // Or the linker would discard it in favour of another file's.
      Object->setComdat(nullptr);
    }
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

/// Lists the stubs to make internal where no device job will confirm them.
static StringSet<> settleTemplates(FactsFile &File) {
  StringSet<> Names;
  for (KernelEntry &Entry : File.Kernels) {
    std::string Obstacle;
    if (Entry.NeedsPrivateStub)
      Obstacle = whyNoSecondIdentity(Identity::PrivateStub, Entry, {});
    else if (Entry.Handle.HasLaunchAttributes || Entry.Handle.QueriedThreads)
      Obstacle = "the program counts on how many of its blocks are resident, "
                 "which only the driver can check";
    if (Entry.Proved && !Obstacle.empty()) {
      Entry.Proved = Entry.NeedsPrivateStub = false;
      Entry.Unproved = Obstacle;
    }
    if (Entry.NeedsPrivateStub)
      Names.insert(Entry.Name);
  }
  return Names;
}

PreservedAnalyses LaunchesPass::run(Module &M, ModuleAnalysisManager &) {
  auto Fail = [&](Error E) {
    diagnose(M.getContext(), std::move(E));
    return PreservedAnalyses::all();
  };
  if (deviceVendor(M))
    return Fail(createStringError(
        "subarch-launches needs host IR; compile with --cuda-host-only"));
  Expected<FactsFile> File = findLaunches(M, Options);
  if (!File)
    return Fail(File.takeError());
  StringSet<> Names = MakePrivate ? settleTemplates(*File) : StringSet<>();
  if (Error E = File->write(Output))
    return Fail(std::move(E));
  return makePrivate(M, Names, MakePrivate && Options.WholeProgram);
}

Error FinishStubsPass::finish(Module &M) const {
  Expected<Confirmation> Confirmed = Confirmation::read(Confirmations);
  if (!Confirmed)
    return Confirmed.takeError();
  makePrivate(M, Confirmed->PrivateStubs, WholeProgram);
  if (Confirmed->Copies.empty())
    return Error::success();
  Expected<FactsFile> File = FactsFile::read(Launches);
  if (!File)
    return File.takeError();
  StringMap<ArrayRef<KernelCopy>> Copies;
  for (const KernelEntry &Entry : File->Kernels)
    Copies[Entry.Name] = Entry.Copies;
  for (const HostKernel &K : findHostKernels(M))
    insertGuards(K, Copies.lookup(K.DeviceName), Confirmed->Copies);
  return Error::success();
}

PreservedAnalyses FinishStubsPass::run(Module &M, ModuleAnalysisManager &) {
  if (Error E = finish(M))
    diagnose(M.getContext(), std::move(E));
  return PreservedAnalyses::none();
}

//===- Host.cpp - The host's side of a proof ------------------------------===//

#include "subarch/Transforms/Host.h"
#include "subarch/Analysis/DeviceModule.h"
#include "subarch/Analysis/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

static PreservedAnalyses makePrivate(Module &M, const StringSet<> &Names,
                                     bool WholeProgram) {
  bool Changed = false;
  for (const HostKernel &K : findHostKernels(M)) {
    bool IsExported =
        K.Stub->hasExternalLinkage() || K.Stub->hasWeakODRLinkage();
    if (K.Stub->isDeclarationForLinker() ||
        !(Names.contains(K.DeviceName) || (WholeProgram && IsExported)))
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
    if (Entry.NeedsDefaultShared &&
        any_of(Entry.Launches, [](auto &Site) { return Site.Shared.Max; })) {
      Entry.Proved = Entry.NeedsPrivateStub = Entry.NeedsDefaultShared = false;
      Entry.Unproved = "another file may raise its limit on shared memory; "
                       "make it static";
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

PreservedAnalyses PrivateStubsPass::run(Module &M, ModuleAnalysisManager &) {
  StringSet<> Names;
  for (const std::string &Path : Lists) {
    auto List = MemoryBuffer::getFile(Path);
    if (!List) {
      diagnose(M.getContext(), createFileError(Path, List.getError()));
      return PreservedAnalyses::all();
    }
    for (StringRef Name : split((*List)->getBuffer(), '\n'))
      Names.insert(Name);
  }
  return makePrivate(M, Names, WholeProgram);
}

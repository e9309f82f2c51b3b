//===- Stubs.cpp - The host's side of a proof -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -passes='subarch-launches<out=k.json>' host.bc
//   opt -passes='subarch-private-stubs<answer=device.json>' host.bc
//
// A linker keeps one stub of a template for all files. Once a stub is internal,
// only its own file can launch the kernel, so that file's launches are all
// there are. With -fgpu-rdc the device linker would merge the kernels too, so
// each gets a symbol of its own.
//
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "Transforms/SecondIdentity.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Exchange/Exchange.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/ADT/StringSet.h"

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
    Obstacle Cause;
    if (Entry.NeedsPrivateStub)
      Cause = whyNoSecondIdentity(Identity::PrivateStub, Entry, {});
    else if (Entry.Handle.HasLaunchAttributes || Entry.Handle.QueriedThreads)
      Cause = Obstacle::CountsBlocks;
    if (Entry.Proved && Cause) {
      Entry.Proved = Entry.NeedsPrivateStub = false;
      Entry.Cause = Cause;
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
  StringSet<> Needed, Refused;
  StringMap<std::string> Symbols;
  for (const std::string &Path : Answers) {
    JobAnswer Device;
    if (Error E = JobAnswer::read(Path).moveInto(Device))
      diagnose(M.getContext(), std::move(E));
    for (const KernelSummary &K : Device.Built) {
      if (K.NeedsPrivateStub || K.RefusesPrivateStub)
        (K.NeedsPrivateStub ? Needed : Refused).insert(K.Name);
      if (!K.PrivateSymbol.empty())
        Symbols[K.Name] = K.PrivateSymbol;
    }
  }
  for (StringRef Name : Refused.keys())
    if (Needed.contains(Name))
      diagnose(M.getContext(), DS_Error,
               "the targets disagree about the stub of '" + Name +
                   "'; pass --subarch-shared-templates");
  PreservedAnalyses Result = makePrivate(M, Needed, WholeProgram);
  if (!Symbols.empty())
    for (const HostKernel &K : findHostKernels(M))
      if (auto Found = Symbols.find(K.DeviceName); Found != Symbols.end())
        registerAs(K, Found->second);
  return Result;
}

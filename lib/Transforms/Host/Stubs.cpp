//===- Stubs.cpp - The host's side of a proof -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -passes='subarch-launches<out=k.json>' host.bc
//   opt -passes='subarch-private-stubs<plan=plan.json>' host.bc
//
// A linker keeps one stub of a template for all files. Once a stub is internal,
// only its own file can launch the kernel, so that file's launches are all
// there are. With -fgpu-rdc the device linker would merge the kernels too, so
// each gets a symbol of its own.
//
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Decide/Decide.h"
#include "subarch/Model/Exchange.h"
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
  settleWithoutDevice(*File);
  if (Error E = File->write(Output))
    return Fail(std::move(E));
  StringSet<> Names;
  for (const KernelEntry &Entry : File->Kernels)
    if (Entry.NeedsPrivateStub)
      Names.insert(Entry.Name);
  return makePrivate(M, Names, Options.WholeProgram);
}

PreservedAnalyses PrivateStubsPass::run(Module &M, ModuleAnalysisManager &) {
  Plan P;
  if (Error E = readValue(PlanPath, P))
    diagnose(M.getContext(), std::move(E));
  StringSet<> Needed;
  StringMap<std::string> Symbols;
  for (const KernelPlan &K : P.Kernels) {
    if (K.NeedsPrivateStub)
      Needed.insert(K.Name);
    if (!K.PrivateSymbol.empty())
      Symbols[K.Name] = K.PrivateSymbol;
  }
  PreservedAnalyses Result = makePrivate(M, Needed, WholeProgram);
  if (!Symbols.empty())
    for (const HostKernel &K : findHostKernels(M))
      if (auto Found = Symbols.find(K.DeviceName); Found != Symbols.end())
        registerAs(K, Found->second);
  return Result;
}

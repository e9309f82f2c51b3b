//===- Record.cpp - Makes a program record its launches -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -passes=subarch-record host.bc
//
// Each launch hands its block, grid and arguments to lib/Runtime, which
// writes the profile.
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include "KernelHooks.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace subarch;

/// A RecordedKernel, as subarch/Runtime/Recorder.h declares it.
static GlobalVariable *describe(IRBuilder<> &B, Module &M,
                                const Profile::Key &Key, size_t FieldCount) {
  const auto &[Name, File, Parameters] = Key;
  std::string Identity = formatv(R"("name":{0},"parameters":{1})",
                                 json::Value(Name), json::Value(Parameters));
  if (!File.empty())
    Identity += formatv(R"(,"file":{0})", json::Value(File));
  Constant *Null = Constant::getNullValue(B.getPtrTy());
  Constant *Fields = ConstantStruct::getAnon({B.CreateGlobalString(Identity),
                                              B.getInt64(FieldCount), Null,
                                              Null, B.getInt64(0)});
  return new GlobalVariable(M, Fields->getType(), false,
                            GlobalValue::InternalLinkage, Fields,
                            "subarch.recorded");
}

/// Returns the kernel's description.
static GlobalVariable *addHook(Module &M, const HostKernel &K,
                               const StubBody &Stub, KernelHooks &Hooks) {
  IRBuilder<> B(Hooks.add(K));
  Function &Hook = *B.GetInsertBlock()->getParent();
  Value *Array = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), SharedSize + Stub.Values.size()));
  if (!Stub.Values.empty())
    createReturnUnless(B, B.CreateIsNotNull(Hook.getArg(SharedSize + 1)));
  SmallVector<Value *> Fields;
  for (LaunchValue::Kind What : {LaunchValue::Block, LaunchValue::Grid})
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Fields.push_back(createLaunchValue(B, {What, Axis}));
  for (const StubValue &V : Stub.Values)
    Fields.push_back(createLaunchValue(B, V.Value));

  for (auto [Index, Field] : enumerate(Fields))
    B.CreateStore(Field, B.CreateConstGEP1_32(B.getInt64Ty(), Array, Index));
  GlobalVariable *Kernel = describe(B, M, Stub.profileKey(K), Fields.size());
  B.CreateCall(M.getOrInsertFunction("__subarch_record", B.getVoidTy(),
                                     B.getPtrTy(), B.getPtrTy()),
               {Kernel, Array});
  B.CreateRet(Kernel);
  return Kernel;
}

/// A launch with attributes is left out, since no copy could serve it.
static void recordLaunch(CallBase &Call, KernelHooks &Hooks) {
  std::optional<LaunchCall> L = LaunchCall::unpack(Call);
  if (!L)
    return;
  IRBuilder<> B(&Call);
  if (!isa<Constant>(L->HasAttributes))
    B.SetInsertPoint(
        SplitBlockAndInsertIfElse(L->HasAttributes, Call.getIterator(), false));
  L->Sizes.push_back(L->Arguments);
  Hooks.run(B, *L->Kernel, L->Sizes);
}

void subarch::addRecording(Module &M, ArrayRef<HostKernel> Found,
                           StubReader Read) {
  KernelHooks Hooks(M, Found, "__subarch_record_v1",
                    launchHookParameters(M.getContext()));
  SmallVector<GlobalVariable *> Kernels;
  for (const HostKernel &K : Found)
    if (std::optional<StubBody> Stub = Read(K))
      Kernels.push_back(addHook(M, K, *Stub, Hooks));
  for (CallBase *Call :
       Hooks.findCalls({RuntimeCall::Launch, RuntimeCall::LaunchEx}))
    recordLaunch(*Call, Hooks);
  if (Kernels.empty())
    return;

  IRBuilder<> B(M.getContext());
  Function *Start =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "subarch.register", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Start));
  for (GlobalVariable *Kernel : Kernels)
    B.CreateCall(M.getOrInsertFunction("__subarch_register", B.getVoidTy(),
                                       B.getPtrTy()),
                 Kernel);
  B.CreateRetVoid();
  constexpr int DefaultPriority = 65535;
  appendToGlobalCtors(M, Start, DefaultPriority);
}

PreservedAnalyses RecordLaunchesPass::run(Module &M, ModuleAnalysisManager &) {
  addRecording(M, findHostKernels(M), StubBody::read);
  return PreservedAnalyses::none();
}

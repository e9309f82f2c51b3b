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

/// Returns the kernel's description, or null for a stub of an unknown form.
static GlobalVariable *addHook(Module &M, const HostKernel &K,
                               KernelHooks &Hooks) {
  std::optional<StubBody> Stub = StubBody::read(K);
  if (!Stub)
    return nullptr;
  IRBuilder<> B(Hooks.add(K));
  Function &Hook = *B.GetInsertBlock()->getParent();
  Value *Array = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), SharedSize + Stub->Values.size()));
  if (!Stub->Values.empty())
    createReturnUnless(B, B.CreateIsNotNull(Hook.getArg(SharedSize + 1)));
  SmallVector<Value *> Fields;
  for (LaunchValue::Kind What : {LaunchValue::Block, LaunchValue::Grid})
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Fields.push_back(createLaunchValue(B, {What, Axis}));
  for (const StubValue &V : Stub->Values)
    Fields.push_back(createLaunchValue(B, V.Value));

  for (auto [Index, Field] : enumerate(Fields))
    B.CreateStore(Field, B.CreateConstGEP1_32(B.getInt64Ty(), Array, Index));
  GlobalVariable *Kernel = describe(B, M, Stub->profileKey(K), Fields.size());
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

PreservedAnalyses RecordLaunchesPass::run(Module &M, ModuleAnalysisManager &) {
  std::vector<HostKernel> Found = findHostKernels(M);
  KernelHooks Hooks(M, Found, "__subarch_record_v1",
                    launchHookParameters(M.getContext()));
  SmallVector<GlobalVariable *> Kernels;
  for (const HostKernel &K : Found)
    if (GlobalVariable *Kernel = addHook(M, K, Hooks))
      Kernels.push_back(Kernel);
  for (CallBase *Call :
       Hooks.findCalls({RuntimeCall::Launch, RuntimeCall::LaunchEx}))
    recordLaunch(*Call, Hooks);
  if (Kernels.empty())
    return PreservedAnalyses::none();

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
  return PreservedAnalyses::none();
}

//===- Record.cpp - Makes stubs record their launches ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -passes=subarch-record host.bc
//
// Each stub hands its block, grid and integer arguments to lib/Runtime, which
// writes the profile.
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/Stub.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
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
static GlobalVariable *instrument(Module &M, const HostKernel &K) {
  std::optional<StubBody> Stub = StubBody::read(K);
  if (!Stub)
    return nullptr;
  IRBuilder<> B(Stub->Launch);
  SmallVector<Value *> Sizes, Fields;
  if (!unpackSizes(B, *Stub->Launch, 1, 1, Sizes))
    return nullptr;
  for (unsigned First : {BlockSizes, GridSizes})
    for (Value *Size : ArrayRef(Sizes).slice(First, 3))
      Fields.push_back(B.CreateZExt(Size, B.getInt64Ty()));
  for (const IntegerParameter &P : Stub->Integers)
    Fields.push_back(B.CreateSExt(
        B.CreateLoad(P.Slot->getAllocatedType(), P.Slot), B.getInt64Ty()));

  BasicBlock &Entry = K.Stub->getEntryBlock();
  Value *Array =
      IRBuilder<>(&Entry, Entry.begin())
          .CreateAlloca(ArrayType::get(B.getInt64Ty(), Fields.size()));
  for (auto [Index, Field] : enumerate(Fields))
    B.CreateStore(Field, B.CreateConstGEP1_32(B.getInt64Ty(), Array, Index));
  GlobalVariable *Kernel = describe(B, M, Stub->profileKey(K), Fields.size());
  B.CreateCall(M.getOrInsertFunction("__subarch_record", B.getVoidTy(),
                                     B.getPtrTy(), B.getPtrTy()),
               {Kernel, Array});
  return Kernel;
}

PreservedAnalyses RecordLaunchesPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<GlobalVariable *> Kernels;
  for (const HostKernel &K : findHostKernels(M))
    if (GlobalVariable *Kernel = instrument(M, K))
      Kernels.push_back(Kernel);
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

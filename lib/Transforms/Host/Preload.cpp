//===- Preload.cpp - Loads copies with their original ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Preload.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace subarch;

Value *subarch::createCallIfLinked(IRBuilder<> &B, const Twine &Name,
                                   ArrayRef<Value *> Operands,
                                   Value *Otherwise) {
  BasicBlock *Before = B.GetInsertBlock();
  Module &M = *Before->getModule();
  auto *Type = FunctionType::get(
      Otherwise->getType(),
      map_to_vector(Operands, [](Value *V) { return V->getType(); }), false);
  Value *Callee = M.getNamedValue(Name.str());
  if (!Callee)
    Callee = Function::Create(Type, GlobalValue::ExternalWeakLinkage, Name, M);
  BasicBlock *Linked =
                 BasicBlock::Create(M.getContext(), "", Before->getParent()),
             *After =
                 BasicBlock::Create(M.getContext(), "", Before->getParent());
  B.CreateCondBr(B.CreateIsNotNull(Callee), Linked, After);
  B.SetInsertPoint(Linked);
  Value *Answer = B.CreateCall(Type, Callee, Operands);
  B.CreateBr(After);
  B.SetInsertPoint(After);
  PHINode *Result = B.CreatePHI(Otherwise->getType(), 2);
  Result->addIncoming(Otherwise, Before);
  Result->addIncoming(Answer, Linked);
  return Result;
}

Preloader::Preloader(Module &M, ArrayRef<HostKernel> Kernels)
    : M(M), Loaders(M, Kernels, "__subarch_load_v1", {}) {
  for (const HostKernel &K : Kernels)
    Handles.insert(K.Handle);
}

/// Counts in its high half the resets of a device, which unload its kernels.
Value *Preloader::epoch() {
  constexpr StringLiteral Name = "__subarch_epoch_v1";
  Type *T = Type::getInt64Ty(M.getContext());
  return M.getOrInsertGlobal(Name, T, [&] {
    auto *Count = new GlobalVariable(M, T, false, GlobalValue::WeakODRLinkage,
                                     Constant::getNullValue(T), Name);
    Count->setVisibility(GlobalValue::HiddenVisibility);
    Count->setComdat(M.getOrInsertComdat(Name));
    return Count;
  });
}

/// \p Load gets the prefix of the runtime's functions.
Function *
Preloader::addOnce(const HostKernel &K, Value *Limit,
                   function_ref<void(IRBuilder<> &, StringRef)> Load) {
  IRBuilder<> B(Loaders.add(K));
  Function *Hook = B.GetInsertBlock()->getParent();
  Hooks.insert(Hook);
  StringRef Runtime = byVendor<StringRef>(K.Maker, "cuda", "hip");
  Value *Device = B.CreateAlloca(B.getInt32Ty());
  auto Read = [&](Value *Variable) {
    LoadInst *Load = B.CreateLoad(B.getInt64Ty(), Variable);
    Load->setAtomic(AtomicOrdering::Acquire);
    return Load;
  };
  if (Limit)
    createReturnUnless(B, B.CreateIsNotNeg(Read(Limit)));
  B.CreateStore(B.getInt32(0), Device);
  createCallIfLinked(B, Runtime + "GetDevice", Device, B.getInt32(0));

  // The epoch, and a bit for each of the first 32 devices that have the
  // kernels.
  auto *Loaded =
      new GlobalVariable(M, B.getInt64Ty(), false, GlobalValue::InternalLinkage,
                         B.getInt64(0), K.DeviceName + ".loaded");
  Value *Number = B.CreateLoad(B.getInt32Ty(), Device);
  Value *Bit = B.CreateZExt(
      B.CreateSelect(B.CreateICmpULT(Number, B.getInt32(32)),
                     B.CreateShl(B.getInt32(1), Number), B.getInt32(0)),
      B.getInt64Ty());
  Value *State = Read(Loaded), *Now = Read(epoch());
  State = B.CreateBinaryIntrinsic(Intrinsic::umax, State, Now);
  createReturnUnless(B, B.CreateIsNull(B.CreateAnd(State, Bit)));
  Load(B, Runtime);
  // If another thread's bit is lost here, that device is only asked again.
  B.CreateStore(B.CreateOr(State, Bit), Loaded)
      ->setAtomic(AtomicOrdering::Release);
  B.CreateRet(Constant::getNullValue(B.getPtrTy()));
  return Hook;
}

Function *Preloader::add(const HostKernel &K, ArrayRef<Constant *> Copies,
                         Value *Limit) {
  Function *Hook = addOnce(K, Limit, [&](IRBuilder<> &B, StringRef Runtime) {
    // Far more than cudaFuncAttributes takes.
    constexpr unsigned AnswerWords = 128;
    Value *Answer = B.CreateAlloca(B.getInt64Ty(), B.getInt32(AnswerWords));
    SmallVector<Constant *> All = {K.Handle};
    append_range(All, Copies);
    for (Constant *Handle : All)
      createCallIfLinked(B, Runtime + "FuncGetAttributes", {Answer, Handle},
                         B.getInt32(0));
  });
  Loaders.list(K, Constant::getNullValue(K.Handle->getType()), Hook);
  return Hook;
}

Function *Preloader::addWaiter(const HostKernel &K) {
  return addOnce(K, nullptr, [&](IRBuilder<> &B, StringRef Runtime) {
    // A file may have no image for this device. The program must neither see
    // that error nor lose one of its own.
    createReturnUnless(
        B, B.CreateIsNull(createCallIfLinked(B, Runtime + "PeekAtLastError", {},
                                             B.getInt32(0))));
    Loaders.run(B, Constant::getNullValue(B.getPtrTy()), {});
    createCallIfLinked(B, Runtime + "GetLastError", {}, B.getInt32(0));
  });
}

void Preloader::hookCalls() {
  SmallVector<std::pair<CallBase *, Value *>> Loads;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!F.isDeclaration() ||
        !(Name.consume_front("cuda") || Name.consume_front("hip")))
      continue;
    for (User *U : F.users()) {
      auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->getCalledOperand() != &F ||
          Hooks.contains(Call->getFunction()))
        continue;
      RuntimeCall Kind = classifyRuntimeCall(*Call);
      if (Name == "DeviceReset" || Name == "ThreadExit") {
        IRBuilder<> B(Call);
        B.CreateAtomicRMW(AtomicRMWInst::Add, epoch(), B.getInt64(1ULL << 32),
                          Align(8), AtomicOrdering::Monotonic);
      } else if (is_contained({RuntimeCall::Launch, RuntimeCall::LaunchEx},
                              Kind) &&
                 !isCooperativeLaunch(*Call)) {
        continue;
      } else if (Use *Kernel = kernelOperandOf(*Call)) {
        Loads.emplace_back(Call, *Kernel);
      } else if (auto *Named =
                     find_if(Call->args(),
                             [&](Value *V) { return Handles.contains(V); });
                 Named != Call->arg_end()) {
        Loads.emplace_back(Call, *Named);
      }
    }
  }
  for (auto [Call, Handle] : Loads)
    if (IRBuilder<> B(Call); Loaders.mayHaveHook(Handle))
      Loaders.run(B, Handle, {});
}

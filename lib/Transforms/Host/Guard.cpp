//===- Guard.cpp - Lets a stub choose a kernel's copy ---------------------===//

#include "Guard.h"
#include "subarch/Analysis/Host/Stub.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace subarch;

/// Repeats the kernel's registration for a new handle, which it returns.
static Constant *registerCopy(CallBase &Registration, StringRef Name) {
  Module &M = *Registration.getModule();
  IRBuilder<> B(&Registration);
  // Writable, so that no linker merges it with another.
  auto *Handle = new GlobalVariable(
      M, B.getPtrTy(), false, GlobalValue::InternalLinkage,
      Constant::getNullValue(B.getPtrTy()), Name + ".handle");
  auto *Call = cast<CallBase>(B.Insert(Registration.clone()));
  Constant *Text = B.CreateGlobalString(Name);
  Call->setArgOperand(1, Handle);
  Call->setArgOperand(2, Text);
  Call->setArgOperand(3, Text);
  return Handle;
}

static Value *matches(IRBuilder<> &B, const StubBody &Stub,
                      ArrayRef<Value *> Sizes, const LaunchFacts &Facts,
                      uint32_t MaxShared) {
  Value *All = B.CreateICmpULE(Sizes[SharedSize], B.getInt64(MaxShared));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (auto [Size, Allowed] :
         {std::pair{Sizes[BlockSizes + Axis], Facts.Block[Axis]},
          std::pair{Sizes[GridSizes + Axis], Facts.Grid[Axis]}})
      All = B.CreateAnd(All, createContains(B, Allowed, Size));
  for (const ArgumentValue &A : Facts.Arguments) {
    const auto *P = find_if(Stub.Integers, [&](const IntegerParameter &P) {
      return P.Index == A.Index && P.bits() == A.Bits;
    });
    if (P == Stub.Integers.end())
      return B.getFalse();
    Value *Actual = B.CreateLoad(P->Slot->getAllocatedType(), P->Slot);
    All = B.CreateAnd(All, B.CreateICmpEQ(B.CreateSExt(Actual, B.getInt64Ty()),
                                          B.getInt64(A.Value)));
  }
  return All;
}

/// A captured launch can be resized later, so it must name the original.
static Value *unlessCapturing(CallBase &Launch, Value *Choice,
                              Value *Original) {
  IRBuilder<> B(&Launch);
  Value *Stream = Launch.getArgOperand(Launch.arg_size() - 1);
  auto [Runtime, Suffix] =
      Launch.getCalledOperand()->getName().split("LaunchKernel");
  Value *Ask = B.CreateICmpNE(Choice, Original);
  // The null stream cannot be captured, unless each thread has its own.
  if (Suffix.empty())
    Ask = B.CreateAnd(Ask, B.CreateIsNotNull(Stream));
  BasicBlock *Before = Launch.getParent(),
             &Entry = Before->getParent()->getEntryBlock();
  Value *Status =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(B.getInt32Ty());

  Instruction *Asking =
      SplitBlockAndInsertIfThen(Ask, Launch.getIterator(), false);
  B.SetInsertPoint(Asking);
  B.CreateStore(B.getInt32(0), Status);
  FunctionCallee IsCapturing = Launch.getModule()->getOrInsertFunction(
      (Runtime + "StreamIsCapturing" + Suffix).str(), B.getInt32Ty(),
      Stream->getType(), B.getPtrTy());
  Value *Failure = B.CreateCall(IsCapturing, {Stream, Status});
  Value *IsIdle =
      B.CreateIsNull(B.CreateOr(Failure, B.CreateLoad(B.getInt32Ty(), Status)));
  Value *Answer = B.CreateSelect(IsIdle, Choice, Original);

  B.SetInsertPoint(&Launch);
  PHINode *Handle = B.CreatePHI(B.getPtrTy(), 2);
  Handle->addIncoming(Choice, Before);
  Handle->addIncoming(Answer, Asking->getParent());
  return Handle;
}

/// Tests that the dynamic linker has left the kernel's handle to this file.
static Value *isOwnHandle(IRBuilder<> &B, const HostKernel &K) {
  return B.CreateICmpEQ(
      K.Handle, GlobalAlias::create(GlobalValue::PrivateLinkage,
                                    K.Handle->getName() + ".own", K.Handle));
}

void subarch::insertGuards(const HostKernel &K, ArrayRef<KernelCopy> Copies,
                           const StringMap<uint32_t> &Confirmed) {
  std::optional<StubBody> Stub = StubBody::read(K);
  if (!Stub || !K.Registration || none_of(Copies, [&](const KernelCopy &C) {
        return Confirmed.contains(C.Name);
      }))
    return;
  IRBuilder<> B(Stub->Launch);
  SmallVector<Value *> Sizes;
  if (!unpackSizes(B, *Stub->Launch, 1, 1, Sizes))
    return;
  Value *Choice = K.Handle;
  for (const KernelCopy &Copy : reverse(Copies))
    if (auto Found = Confirmed.find(Copy.Name); Found != Confirmed.end())
      Choice =
          B.CreateSelect(matches(B, *Stub, Sizes, Copy.Facts, Found->second),
                         registerCopy(*K.Registration, Copy.Name), Choice);
  // Every definition of a template means the same.
  if (K.Handle->hasExternalLinkage() && K.isShared())
    Choice = B.CreateSelect(isOwnHandle(B, K), Choice, K.Handle);
  Stub->Launch->setArgOperand(0,
                              unlessCapturing(*Stub->Launch, Choice, K.Handle));
}

//===- Guard.cpp - Lets a stub choose a kernel's copy ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -passes='subarch-guards<answer=device.json>' host.bc
//
// Each copy is registered under a handle of its own. The stub compares the
// launch with each copy's facts, and passes the runtime the first handle that
// fits, or else the original's.
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/Host/Stub.h"
#include "subarch/Exchange/Exchange.h"
#include "subarch/Transforms/Host/Passes.h"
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

namespace {

/// Emits the test that a launch meets a copy's facts. It needs a case for each
/// kind of fact, since a copy that assumed an untested one would be wrong.
struct LaunchTest {
  void operator()(const SizeFacts &Facts) {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      require(createContains(B, Facts.Block[Axis], Sizes[BlockSizes + Axis]));
      require(createContains(B, Facts.Grid[Axis], Sizes[GridSizes + Axis]));
    }
  }
  void operator()(const ArgumentFacts &Facts) {
    for (const ArgumentValue &A : Facts.Arguments) {
      const auto *P = find_if(Stub.Integers, [&](const IntegerParameter &P) {
        return P.Index == A.Index && P.bits() == A.Bits;
      });
      if (P == Stub.Integers.end())
        return require(B.getFalse());
      Value *Actual = B.CreateLoad(P->Slot->getAllocatedType(), P->Slot);
      require(B.CreateICmpEQ(B.CreateSExt(Actual, B.getInt64Ty()),
                             B.getInt64(A.Value)));
    }
  }
  /// A kernel with clusters gets no copy, and hints are true of any launch.
  void operator()(const ClusterFacts &) {}
  void operator()(const ResidencyFacts &) {}
  void require(Value *Condition) { All = B.CreateAnd(All, Condition); }

  IRBuilder<> &B;
  const StubBody &Stub;
  ArrayRef<Value *> Sizes;
  Value *All;
};

} // namespace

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

/// Registers \p Copies, and makes the stub launch the first whose facts hold.
static void insertGuards(const HostKernel &K, ArrayRef<KernelSummary> Copies) {
  std::optional<StubBody> Stub =
      Copies.empty() ? std::nullopt : StubBody::read(K);
  if (!Stub || !K.Registration)
    return;
  IRBuilder<> B(Stub->Launch);
  SmallVector<Value *> Sizes;
  if (!unpackSizes(B, *Stub->Launch, 1, 1, Sizes))
    return;
  Value *Choice = K.Handle;
  for (const KernelSummary &Copy : reverse(Copies)) {
    LaunchTest Test{
        B, *Stub, Sizes,
        B.CreateICmpULE(Sizes[SharedSize], B.getInt64(Copy.MaxShared))};
    LaunchFacts::forEachKind(std::ref(Test), Copy.Guard);
    Choice = B.CreateSelect(Test.All, registerCopy(*K.Registration, Copy.Name),
                            Choice);
  }
  // Every definition of a template means the same.
  if (K.Handle->hasExternalLinkage() && K.isShared())
    Choice = B.CreateSelect(isOwnHandle(B, K), Choice, K.Handle);
  Stub->Launch->setArgOperand(0,
                              unlessCapturing(*Stub->Launch, Choice, K.Handle));
}

PreservedAnalyses GuardsPass::run(Module &M, ModuleAnalysisManager &) {
  // For each copy, the targets that have it, and the least memory they allow.
  StringMap<std::pair<size_t, uint32_t>> Seen;
  StringMap<std::vector<KernelSummary>> Copies;
  for (const std::string &Path : Answers) {
    JobAnswer Device;
    if (Error E = JobAnswer::read(Path).moveInto(Device))
      diagnose(M.getContext(), std::move(E));
    for (KernelSummary &K : Device.Built) {
      auto &[Targets, Shared] = Seen[K.Name];
      K.MaxShared = Shared =
          Targets ? std::min(Shared, K.MaxShared) : K.MaxShared;
      if (++Targets == Answers.size() && !K.Original.empty())
        Copies[K.Original].push_back(std::move(K));
    }
  }
  if (Copies.empty())
    return PreservedAnalyses::all();
  for (const HostKernel &K : findHostKernels(M))
    insertGuards(K, Copies[K.DeviceName]);
  return PreservedAnalyses::none();
}

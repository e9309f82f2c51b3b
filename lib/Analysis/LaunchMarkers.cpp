//===- LaunchMarkers.cpp - One form for every kind of launch --------------===//

#include "LaunchMarkers.h"
#include "subarch/Analysis/Stub.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace subarch;

static Function *declareMarker(Module &M, StringRef Name) {
  LLVMContext &Context = M.getContext();
  SmallVector<Type *> Parameters(LaunchMarkers::Shared,
                                 Type::getInt32Ty(Context));
  Parameters.append({Type::getInt64Ty(Context), PointerType::get(Context, 0)});
  Function *F = Function::Create(
      FunctionType::get(Type::getInt32Ty(Context), Parameters, false),
      GlobalValue::ExternalLinkage, Name, M);
  F->setOnlyAccessesInaccessibleMemory();
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::NoMerge);
  return F;
}

/// The functions that can return after calling one that \p IsSeed accepts.
static SetVector<const Function *>
transitiveCallers(const Module &M, function_ref<bool(StringRef)> IsSeed) {
  SetVector<const Function *> Found;
  for (const Function &F : M)
    if (IsSeed(F.getName()))
      Found.insert(&F);
  for (size_t I = 0; I < Found.size(); ++I)
    for (const User *U : Found[I]->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && !Call->getFunction()->doesNotReturn())
        Found.insert(Call->getFunction());
  return Found;
}

LaunchMarkers::LaunchMarkers(Module &M, const DenseSet<const Function *> &Stubs)
    : Stubs(Stubs), Push(declareMarker(M, "subarch.push")),
      Pop(declareMarker(M, "subarch.pop")),
      Launch(declareMarker(M, "subarch.launch")) {
  // An exception in a launch's arguments leaves its configuration pushed.
  SetVector<const Function *> Catching = transitiveCallers(
      M, [](StringRef Name) { return Name == "__cxa_begin_catch"; });
  for (const Function *F : transitiveCallers(M, [](StringRef Name) {
         return classifyRuntimeCall(Name) == RuntimeCall::Push;
       }))
    if (Catching.contains(F))
      Abandoning.insert(F);
}

static void loadDim3(IRBuilder<> &B, Value *Base, unsigned Offset,
                     SmallVectorImpl<Value *> &Sizes) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Sizes.push_back(
        B.CreateLoad(B.getInt32Ty(), B.CreateConstGEP1_32(B.getInt8Ty(), Base,
                                                          Offset + 4 * Axis)));
}

/// The runtime is C, and throws nothing.
static CallBase &withoutUnwinding(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  return Invoke ? *changeToCall(Invoke) : Call;
}

/// The attributes go too, since null would break one such as nonnull.
static void clearPointer(CallBase &Call, unsigned Index) {
  LLVMContext &Context = Call.getContext();
  Call.setArgOperand(Index,
                     ConstantPointerNull::get(PointerType::get(Context, 0)));
  Call.setAttributes(
      Call.getAttributes().removeParamAttributes(Context, Index));
}

void LaunchMarkers::rewritePush(CallBase &Call) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Operands;
  if (!Call.getType()->isIntegerTy(32) || !unpackSizes(B, Call, 0, 0, Operands))
    return;
  Operands.push_back(Constant::getNullValue(B.getPtrTy()));
  Call.replaceAllUsesWith(B.CreateCall(Push, Operands));
  Call.eraseFromParent();
}

void LaunchMarkers::rewriteLaunch(CallBase &Call, bool HasStructure) {
  unsigned KernelIndex = HasStructure;
  if (Call.arg_size() < 3 ||
      isa<ConstantPointerNull>(Call.getArgOperand(KernelIndex)))
    return;
  IRBuilder<> B(&Call);
  SmallVector<Value *> Operands;
  if (HasStructure) {
    // struct { dim3 Grid, Block; size_t Shared; ... }
    Value *Config = Call.getArgOperand(0);
    loadDim3(B, Config, 0, Operands);
    loadDim3(B, Config, 12, Operands);
    Operands.push_back(B.CreateLoad(
        B.getInt64Ty(), B.CreateConstGEP1_32(B.getInt8Ty(), Config, 24)));
  } else if (!unpackSizes(B, Call, 1, 1, Operands)) {
    return;
  }
  Operands.push_back(Call.getArgOperand(KernelIndex));
  B.CreateCall(Launch, Operands);
  // The call stays, since the kernel's arguments still escape through it.
  for (unsigned I = 0; I <= KernelIndex; ++I)
    clearPointer(Call, I);
}

/// Optimized IR has its stubs inlined, each as a pop and a launch call.
void LaunchMarkers::resolvePop(CallBase &Call) {
  CallBase *Pushed = findPush(Call);
  if (!Pushed || Call.arg_size() != 4 || !Call.use_empty())
    return;
  IRBuilder<> B(&Call);
  for (unsigned I = 0; I < Shared; ++I)
    B.CreateStore(
        Pushed->getArgOperand(I),
        B.CreateConstGEP1_32(B.getInt32Ty(), Call.getArgOperand(I / 3), I % 3));
  B.CreateStore(Pushed->getArgOperand(Shared), Call.getArgOperand(2));
  B.CreateStore(B.CreateFreeze(PoisonValue::get(B.getPtrTy())),
                Call.getArgOperand(3));
  B.CreateCall(Pop, SmallVector<Value *>(Pushed->args()));
  Call.eraseFromParent();
}

/// Lets a structure hold both a device pointer and a size that stays known.
static void rewriteAllocation(CallBase &Call) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy() ||
      isa<ConstantPointerNull>(Call.getArgOperand(0)))
    return;
  IRBuilder<> B(&Call);
  auto *New =
      cast<Function>(Call.getModule()
                         ->getOrInsertFunction("subarch.allocate", B.getPtrTy())
                         .getCallee());
  New->setOnlyAccessesInaccessibleMemory();
  B.CreateStore(B.CreateCall(New), Call.getArgOperand(0));
  clearPointer(Call, 0);
}

void LaunchMarkers::rewrite(Function &F) {
  SmallVector<std::pair<CallBase *, RuntimeCall>> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (RuntimeCall Kind = classifyRuntimeCall(*Call);
          Kind != RuntimeCall::Other)
        Calls.emplace_back(Call, Kind);

  for (auto [Call, Kind] : Calls) {
    if (Kind == RuntimeCall::Push)
      rewritePush(withoutUnwinding(*Call));
    else if (Kind == RuntimeCall::Launch || Kind == RuntimeCall::LaunchEx)
      rewriteLaunch(*Call, Kind == RuntimeCall::LaunchEx);
    else if (Kind == RuntimeCall::Allocate)
      rewriteAllocation(*Call);
  }
  for (auto [Call, Kind] : Calls)
    if (Kind == RuntimeCall::Pop)
      resolvePop(withoutUnwinding(*Call));
}

bool LaunchMarkers::mayDisturbStack(const CallBase &Call) const {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return !Call.isInlineAsm();
  // Other launches begin and end while a coroutine is suspended.
  if (Callee->getIntrinsicID() == Intrinsic::coro_suspend)
    return true;
  RuntimeCall Kind = classifyRuntimeCall(Call);
  return Kind == RuntimeCall::Push || Kind == RuntimeCall::Pop ||
         Callee == Pop || Stubs.contains(Callee) || Abandoning.contains(Callee);
}

CallBase *LaunchMarkers::findPush(CallBase &Consumer) const {
  CallBase *Found = nullptr;
  SmallPtrSet<BasicBlock *, 8> Seen;
  // The last instruction to look at in each block.
  SmallVector<Instruction *> Pending;
  auto StepBack = [&](Instruction &I) {
    if (Instruction *Previous = I.getPrevNode()) {
      Pending.push_back(Previous);
      return true;
    }
    for (BasicBlock *Before : predecessors(I.getParent()))
      if (Seen.insert(Before).second)
        Pending.push_back(Before->getTerminator());
    return !I.getParent()->isEntryBlock();
  };
  if (!StepBack(Consumer))
    return nullptr;
  while (!Pending.empty()) {
    Instruction &I = *Pending.pop_back_val();
    auto *Call = dyn_cast<CallBase>(&I);
    if (Call && isPush(*Call)) {
      if (Found && Found != Call)
        return nullptr;
      Found = Call;
    } else if ((Call && mayDisturbStack(*Call)) || !StepBack(I)) {
      return nullptr;
    }
  }
  return Found;
}

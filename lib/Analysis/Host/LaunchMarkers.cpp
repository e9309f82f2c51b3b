//===- LaunchMarkers.cpp - One form for every kind of launch --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchMarkers.h"
#include "StubValues.h"
#include "subarch/Compat.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace subarch;

static Function *declareMarker(Module &M, StringRef Name) {
  LLVMContext &Context = M.getContext();
  SmallVector<Type *> Parameters(LaunchMarkers::Shared,
                                 Type::getInt32Ty(Context));
  Parameters.append({Type::getInt64Ty(Context), PointerType::get(Context, 0),
                     Type::getInt32Ty(Context), Type::getInt32Ty(Context)});
  Function *F = Function::Create(
      FunctionType::get(Type::getInt32Ty(Context), Parameters, false),
      GlobalValue::ExternalLinkage, Name, M);
  F->setOnlyAccessesInaccessibleMemory();
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::NoMerge);
  return F;
}

/// Whether \p Call may run a function that was handed to it, now or earlier.
static bool mayCallBack(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee || (!Callee->isIntrinsic() &&
                     (Callee->isDeclaration() || Callee->isInterposable()));
}

static void addCallers(const Function &F, SetVector<const Function *> &To) {
  for (const Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U))
      To.insert(Call->getFunction());
}

/// A launch that is abandoned, by an exception, a jump or a return, leaves its
/// configuration for the next stub to pop. There are too many ways to abandon
/// one, so any function that may start a launch counts.
void LaunchMarkers::findLaunchers(const Module &M) {
  SetVector<const Function *> Found;
  for (const Function &F : M)
    if (classifyRuntimeCall(F.getName()) == RuntimeCall::Push)
      Found.insert(&F);
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const Function &F = *Found[Next];
    addCallers(F, Found);
    if (HasLaunchingCallback || !F.hasAddressTaken())
      continue;
    HasLaunchingCallback = true;
    for (const Function &Caller : M)
      if (any_of(instructions(Caller), [](const Instruction &I) {
            return isa<CallBase>(I) && mayCallBack(cast<CallBase>(I));
          }))
        Found.insert(&Caller);
  }
  Launchers.insert(Found.begin(), Found.end());
}

LaunchMarkers::LaunchMarkers(Module &M, ArrayRef<HostKernel> Kernels)
    : Push(declareMarker(M, "subarch.push")),
      Pop(declareMarker(M, "subarch.pop")),
      Launch(declareMarker(M, "subarch.launch")) {
  for (const HostKernel &K : Kernels)
    Stubs[K.Stub] = StubBody::read(K);
  findLaunchers(M);
  for (const Function &F : M)
    if (is_contained(
            {RuntimeCall::Push, RuntimeCall::Launch, RuntimeCall::LaunchEx},
            classifyRuntimeCall(F.getName())))
      LeadToLaunch.insert(&F);
  for (size_t Next = 0; Next < LeadToLaunch.size(); ++Next)
    addCallers(*LeadToLaunch[Next], LeadToLaunch);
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

static Value *hasStream(IRBuilder<> &B, Value *Stream) {
  return B.CreateZExt(B.CreateIsNotNull(Stream), B.getInt32Ty());
}

void LaunchMarkers::rewritePush(CallBase &Call) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Operands;
  if (!Call.getType()->isIntegerTy(32) || !unpackSizes(B, Call, 0, 0, Operands))
    return;
  Operands.append({Constant::getNullValue(B.getPtrTy()), B.getInt32(0),
                   hasStream(B, Call.getArgOperand(Call.arg_size() - 1))});
  Call.replaceAllUsesWith(B.CreateCall(Push, Operands));
  Call.eraseFromParent();
}

void LaunchMarkers::rewriteLaunch(CallBase &Call) {
  Use *Named = kernelOperandOf(Call);
  std::optional<LaunchCall> L = Named && !isa<ConstantPointerNull>(*Named)
                                    ? LaunchCall::unpack(Call)
                                    : std::nullopt;
  if (!L)
    return;
  IRBuilder<> B(&Call);
  L->Sizes.append({*Named, B.CreateZExt(L->HasAttributes, B.getInt32Ty()),
                   hasStream(B, L->Stream)});
  B.CreateCall(Launch, L->Sizes);
  // The call stays, since the kernel's arguments still escape through it.
  for (unsigned I = 0; I <= Named->getOperandNo(); ++I)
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
  // All that matters of the stream is whether it is null.
  B.CreateStore(
      B.CreateIntToPtr(Pushed->getArgOperand(HasStream), B.getPtrTy()),
      Call.getArgOperand(3));
  B.CreateCall(Pop, SmallVector<Value *>(Pushed->args()));
  Call.eraseFromParent();
}

static constexpr StringLiteral AllocationName = "subarch.allocate";

bool LaunchMarkers::isAllocation(const Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == AllocationName;
}

/// Shows where a device pointer comes from, and lets a structure hold both one
/// and a size that stays known.
static void rewriteAllocation(CallBase &Allocation) {
  if (Allocation.arg_empty() || !Allocation.getType()->isIntegerTy() ||
      !Allocation.getCalledFunction()->isDeclaration())
    return;
  Value *Slot = Allocation.getArgOperand(0);
  if (!Slot->getType()->isPointerTy() || isa<ConstantPointerNull>(Slot))
    return;
  CallBase &Call = withoutUnwinding(Allocation);
  IRBuilder<> B(Call.getNextNode());
  auto *New =
      cast<Function>(Call.getModule()
                         ->getOrInsertFunction(AllocationName, B.getPtrTy())
                         .getCallee());
  New->setOnlyAccessesInaccessibleMemory();
  // A call that fails may leave the pointer as it was.
  Value *Old = B.CreateLoad(B.getPtrTy(), Slot), *Fresh = B.CreateCall(New);
  B.CreateStore(B.CreateSelect(B.CreateIsNull(&Call), Fresh, Old), Slot);
  clearPointer(Call, 0);
}

void LaunchMarkers::rewrite(Function &F) {
  SmallVector<std::pair<CallBase *, RuntimeCall>> Calls;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    if (RuntimeCall Kind = classifyRuntimeCall(*Call);
        Kind != RuntimeCall::Other)
      Calls.emplace_back(Call, Kind);
    else if (auto Stub = Stubs.find(Call->getCalledFunction());
             Stub != Stubs.end() && Stub->second)
      exposeFields(*Call, *Stub->second);
  }

  for (auto [Call, Kind] : Calls) {
    if (Kind == RuntimeCall::Push)
      rewritePush(withoutUnwinding(*Call));
    else if (Kind == RuntimeCall::Launch || Kind == RuntimeCall::LaunchEx)
      rewriteLaunch(*Call);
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
  // Other launches begin and end before a coroutine or a setjmp goes on.
  if (Callee->getIntrinsicID() == Intrinsic::coro_suspend ||
      Call.hasFnAttr(Attribute::ReturnsTwice))
    return true;
  return Callee == Push || Callee == Pop || Launchers.contains(Callee) ||
         isStub(*Callee) || classifyRuntimeCall(Call) == RuntimeCall::Pop ||
         (HasLaunchingCallback && mayCallBack(Call) &&
          !Callee->getName().starts_with("subarch."));
}

/// The push whose success takes the branch from \p From to \p To, or null.
CallBase *LaunchMarkers::pushBehind(BasicBlock &From, BasicBlock &To) const {
  auto *Branch = compat::asConditionalBranch(From.getTerminator());
  auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !Test->isEquality() ||
      !PatternMatch::match(Test->getOperand(1), PatternMatch::m_Zero()))
    return nullptr;
  auto *Call = dyn_cast<CallBase>(Test->getOperand(0));
  BasicBlock *Failure =
      Branch->getSuccessor(Test->getPredicate() == ICmpInst::ICMP_EQ);
  if (!Call || !isPush(*Call) || Failure == &To)
    return nullptr;
  // A push that was an invoke has its test in the next block.
  for (Instruction *I = Branch; I != Call;) {
    if (auto *Other = dyn_cast<CallBase>(I); Other && mayDisturbStack(*Other))
      return nullptr;
    BasicBlock *Before = I->getParent()->getUniquePredecessor();
    if (!I->getPrevNode() && (!Before || Before == &From))
      return nullptr;
    I = I->getPrevNode() ? I->getPrevNode() : Before->getTerminator();
  }
  return Call;
}

/// A launch's stub is called only if its push succeeds. A path that meets a
/// push in any other way has crossed another launch, whatever its stub's name.
CallBase *LaunchMarkers::findPush(CallBase &Consumer) const {
  CallBase *Found = nullptr;
  SmallPtrSet<BasicBlock *, 8> Seen;
  // In each block, the instruction before which to look.
  SmallVector<Instruction *> Pending = {&Consumer};
  auto Disturbs = [&](const Instruction &I) {
    return isa<CallBase>(I) && mayDisturbStack(cast<CallBase>(I));
  };
  while (!Pending.empty()) {
    Instruction *Last = Pending.pop_back_val();
    BasicBlock &Block = *Last->getParent();
    if (Block.isEntryBlock() ||
        std::any_of(Block.begin(), Last->getIterator(), Disturbs))
      return nullptr;
    for (BasicBlock *Before : predecessors(&Block)) {
      if (CallBase *Call = pushBehind(*Before, Block)) {
        if (Found && Found != Call)
          return nullptr;
        Found = Call;
      } else if (Disturbs(*Before->getTerminator())) {
        return nullptr;
      } else if (Seen.insert(Before).second) {
        Pending.push_back(Before->getTerminator());
      }
    }
  }
  return Found;
}

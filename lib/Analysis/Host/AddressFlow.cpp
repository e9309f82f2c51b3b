//===- AddressFlow.cpp - Where a kernel's address can go ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AddressFlow.h"
#include "LaunchSlice.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace subarch;

static bool canHoldPointer(const Value &V) {
  Type *T = V.getType();
  return T->isSized() && (T->isAggregateType() || T->isPtrOrPtrVectorTy() ||
                          T->getPrimitiveSizeInBits().getKnownMinValue() >= 64);
}

/// Such a pointer may be to any memory. One that only passed as an integer is
/// followed further.
static bool isMadeFromNumber(const Value &V) {
  if (auto *Step = dyn_cast<GEPOperator>(&V))
    return isa<ConstantPointerNull>(Step->getPointerOperand());
  return Operator::getOpcode(&V) == Instruction::IntToPtr &&
         !isa<LoadInst, PHINode, Argument, ExtractValueInst>(
             cast<User>(V).getOperand(0));
}

static bool isNamed(const CallBase &Call, ArrayRef<StringRef> Names) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && any_of(Names, [&](StringRef N) {
           return N.consume_back("*") ? Callee->getName().starts_with(N)
                                      : Callee->getName() == N;
         });
}

/// What the standard containers call that is not in their headers. These may
/// link their operands and their result, and keep none of them.
static bool linksOperands(const CallBase &Call) {
  // Others, such as va_start, may bring in pointers from elsewhere.
  if (auto *Builtin = dyn_cast<IntrinsicInst>(&Call))
    return isa<MemIntrinsic>(Builtin) || Builtin->isAssumeLikeIntrinsic() ||
           Builtin->hasFnAttr(Attribute::Speculatable) ||
           Builtin->getIntrinsicID() == Intrinsic::expect;
  static constexpr StringRef Names[] = {
      "malloc",
      "calloc",
      "realloc",
      "free",
      "memcpy",
      "memmove",
      "memset",
      "_Znwm",
      "_Znam",
      "_ZdlPv",
      "_ZdlPvm",
      "_ZdaPv",
      "_ZdaPvm",
      "_ZNKSt8__detail20_Prime_rehash_policy*",
      "_ZNSt8__detail15_List_node_base*",
      "_ZSt18_Rb_tree_*",
      "_ZSt28_Rb_tree_*",
      "_ZSt29_Rb_tree_*",
      "_ZSt11_Hash_bytes*",
      "_ZNSt3__112__next_primeEm"};
  return isNamed(Call, Names);
}

static bool onlyInspects(const CallBase &Call) {
  return isNamed(Call, {"memcmp", "strcmp", "strlen", "pthread_mutex_lock",
                        "pthread_mutex_unlock"});
}

/// It takes a destructor and its object, and counts as a call of that.
static bool isAtExit(const CallBase &Call) {
  return isNamed(Call, {"__cxa_atexit"}) && Call.arg_size() > 1;
}

/// The body that \p Call runs, or null.
static Function *bodyOf(const CallBase &Call) {
  auto *F = isAtExit(Call) ? dyn_cast<Function>(Call.getArgOperand(0))
                           : Call.getCalledFunction();
  return F && isTrustworthy(*F) && !F->isVarArg() && !F->isPresplitCoroutine()
             ? F
             : nullptr;
}

static bool hasAllCallsInSight(const Function &F) {
  return F.hasLocalLinkage() && all_of(F.uses(), [&](const Use &U) {
           auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && bodyOf(*Call) == &F &&
                  (Call->isCallee(&U) ||
                   (isAtExit(*Call) && !U.getOperandNo()));
         });
}

void AddressFlow::add(Value *V, const Frame *In) {
  // A comparison gives the address to no one.
  if (V->getType()->isIntegerTy(1) || V->getType()->isVoidTy())
    return;
  Region &Current = Regions.back();
  Node N = {V, isa<Constant>(V) ? nullptr : In};
  auto [Entry, IsNew] = RegionOf.try_emplace(N, &Current);
  const Region &Earlier = *Entry->second;
  if (IsNew) {
    Pending.push_back(N);
  } else if (&Earlier != &Current) {
    Current.Operands.insert(Earlier.Operands.begin(), Earlier.Operands.end());
    Current.IsOpen |= Earlier.IsOpen;
    Current.IsOverBudget |= Earlier.IsOverBudget;
  }
}

/// \p V flows into the region. If it points to memory, that may be given the
/// address, unless it is code or is constant.
void AddressFlow::addSource(Value *V, const Frame *In) {
  // A loop may copy a pointer byte by byte.
  if (auto *Byte = dyn_cast<LoadInst>(V); Byte && V->getType()->isIntegerTy(8))
    return addSource(Byte->getPointerOperand(), In);
  if (!canHoldPointer(*V) || isa<ConstantData, Function, InlineAsm>(V) ||
      Choices.kernelsOf(*V))
    return;
  Regions.back().IsOpen |= isMadeFromNumber(*V);
  auto *C = dyn_cast<Constant>(V);
  auto *Variable = dyn_cast<GlobalVariable>(V);
  if (!C || (isa<GlobalValue>(C) && !(Variable && Variable->isConstant() &&
                                      Variable->hasDefinitiveInitializer())))
    add(V, In);
  else if (SeenConstants.insert(C).second)
    addOperands(*C, In);
}

void AddressFlow::addOperands(User &U, const Frame *In) {
  for (Value *Operand : U.operands())
    addSource(Operand, In);
}

/// The frame in which the body of \p Call runs.
const AddressFlow::Frame *AddressFlow::enter(CallBase &Call,
                                             const Frame *From) {
  Function &Callee = *bodyOf(Call);
  if (hasAllCallsInSight(Callee))
    return nullptr;
  if (&Callee == Call.getFunction())
    return From;
  constexpr unsigned MaxDepth = 64;
  unsigned Depth = From ? From->Depth + 1 : 0;
  if (Depth > MaxDepth)
    Regions.back().IsOpen = Regions.back().IsOverBudget = true;
  return &Frames.try_emplace({&Call, From}, Frame{&Call, From, Depth})
              .first->second;
}

/// The calls that run \p F in that frame.
SmallVector<AddressFlow::Site> AddressFlow::callsOf(Function &F,
                                                    const Frame *In) {
  SmallVector<Site> Sites;
  if (In) {
    Sites.emplace_back(In->Call, In->Parent);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && bodyOf(*Call) == &F)
        Sites.emplace_back(Call, In);
  } else if (hasAllCallsInSight(F)) {
    for (User *Call : F.users())
      Sites.emplace_back(cast<CallBase>(Call), nullptr);
  } else {
    Regions.back().IsOpen = true;
  }
  return Sites;
}

void AddressFlow::visitDefinition(Value &V, const Frame *In) {
  bool &IsOpen = Regions.back().IsOpen;
  IsOpen |= isMadeFromNumber(V);
  auto *Call = dyn_cast<CallBase>(&V);
  if (auto *Parameter = dyn_cast<Argument>(&V)) {
    for (auto [Site, From] : callsOf(*Parameter->getParent(), In))
      if (unsigned Index = Parameter->getArgNo() + isAtExit(*Site);
          Index < Site->arg_size())
        addSource(Site->getArgOperand(Index), From);
  } else if (Function *Callee = Call ? bodyOf(*Call) : nullptr) {
    const Frame *Inner = enter(*Call, In);
    for (BasicBlock &Block : *Callee)
      if (isa<ReturnInst>(Block.getTerminator()))
        addOperands(*Block.getTerminator(), Inner);
  } else if (auto *Global = dyn_cast<GlobalValue>(&V)) {
    IsOpen |= !isa<GlobalVariable>(Global) || !Global->hasLocalLinkage() ||
              Global->hasSection();
    addOperands(*Global, In);
  } else if (auto *Step = dyn_cast<GetElementPtrInst>(&V)) {
    addSource(Step->getPointerOperand(), In);
  } else if (Call ? !linksOperands(*Call) && !onlyInspects(*Call)
                  : isa<LandingPadInst, VAArgInst>(V)) {
    IsOpen = true;
  } else if (!Call || linksOperands(*Call)) {
    addOperands(cast<User>(V), In);
  }
}

void AddressFlow::visitCall(CallBase &Call, Use &U, const Frame *In) {
  Region &Current = Regions.back();
  Function *Callee = bodyOf(Call);
  unsigned Index = U.getOperandNo() - isAtExit(Call);
  if (Markers.isPush(Call) || Markers.isLaunch(Call)) {
    if (Index == LaunchMarkers::Kernel)
      Current.Operands.insert(&U);
  } else if (Call.isCallee(&U) || kernelOperandOf(Call) == &U) {
    Current.Operands.insert(&U);
  } else if (linksOperands(Call)) {
    addOperands(Call, In);
    add(&Call, In);
  } else if (Callee && !Markers.isStub(*Callee) && Index < Callee->arg_size()) {
    add(Callee->getArg(Index), enter(Call, In));
  } else {
    Current.IsOpen |= !onlyInspects(Call);
  }
}

void AddressFlow::visitUse(Use &U, const Frame *In) {
  User &By = *U.getUser();
  if (auto *Call = dyn_cast<CallBase>(&By)) {
    visitCall(*Call, U, In);
  } else if (auto *Return = dyn_cast<ReturnInst>(&By)) {
    for (auto [Site, From] : callsOf(*Return->getFunction(), In))
      add(Site, From);
  } else if (isa<StoreInst, ICmpInst, AtomicRMWInst, AtomicCmpXchgInst>(By)) {
    // A private stub would change what a pointer from outside is equal to.
    addOperands(By, In);
    add(&By, In);
  } else if (isa<ResumeInst, IndirectBrInst>(By)) {
    Regions.back().IsOpen = true;
  } else {
    add(&By, In);
  }
}

const AddressFlow::Region &AddressFlow::follow(Use &U) {
  Region &Current = Regions.emplace_back();
  Pending.clear();
  SeenConstants.clear();
  visitUse(U, nullptr);
  constexpr size_t MaxNodes = 100000;
  for (size_t Count = 0; !Pending.empty() && !Current.IsOpen; ++Count) {
    auto [V, In] = Pending.pop_back_val();
    if (canHoldPointer(*V))
      visitDefinition(*V, In);
    for (Use &Next : V->uses())
      visitUse(Next, In);
    if (Count == MaxNodes)
      Current.IsOpen = Current.IsOverBudget = true;
  }
  return Current;
}

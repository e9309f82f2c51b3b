//===- DeviceEffects.cpp - What a kernel's code does ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/DeviceEffects.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;

static bool isShared(const Value &V) {
  constexpr unsigned SharedAddressSpace = 3;
  auto *Variable = dyn_cast<GlobalVariable>(&V);
  return Variable && Variable->getAddressSpace() == SharedAddressSpace;
}

/// threadIdx and its relatives are declarations, or constants with no value.
static bool outlivesLaunch(const GlobalVariable &Variable) {
  if (Variable.isDeclaration() || isShared(Variable))
    return false;
  return !Variable.isConstant() ||
         (Variable.isExternallyInitialized() &&
          !isa<UndefValue>(Variable.getInitializer()));
}

static bool mentions(StringRef Text, std::initializer_list<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) { return Text.contains(Word); });
}

bool DeviceEffects::belongsToImage(const Constant &C) {
  if (isa<ConstantData>(C))
    return false;
  if (auto [Entry, IsNew] = InImage.try_emplace(&C, true); !IsNew)
    return Entry->second;
  auto *Variable = dyn_cast<GlobalVariable>(&C);
  // Linked code has one of each, but for those that clang exports only so that
  // the host can find them.
  if (IsRelocatable && Variable && Variable->hasExternalLinkage() &&
      !mentions(Variable->getName(), {"__static__", ".static."}))
    return InImage[&C] = false;
  bool Result =
      isa<Function>(C) || (Variable && outlivesLaunch(*Variable)) ||
      any_of(C.operands(), [&](const Value *Part) {
        return isa<Constant>(Part) && belongsToImage(*cast<Constant>(Part));
      });
  return InImage[&C] = Result;
}

/// What an intrinsic's name or the text of assembly shows.
static unsigned ofInstructionText(StringRef Text) {
  unsigned Kinds = 0;
  if (mentions(Text, {"cluster", "mapa", "getctarank", "cta_group", ".cg2"}))
    Kinds |= Effects::UsesClusters;
  if (mentions(Text, {"sleep", "wbinv", "_inv", "membar.g", "membar.sys",
                      "fence.sc", "fence.acq_rel"}))
    Kinds |= Effects::Polls;
  if (Text.contains("gws"))
    Kinds |= Effects::Waits;
  return Kinds;
}

static StringRef assemblyOf(const CallBase &Call) {
  auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Assembly ? StringRef(Assembly->getAsmString()) : "";
}

bool DeviceEffects::assemblyCalls(const CallBase &Call) {
  return mentions(assemblyOf(Call), {"call ", "call.", "s_swappc", "s_call"});
}

bool DeviceEffects::definesSymbol(const CallBase &Call) {
  // A label that is a number, or has %= in it, is new each time. A directive
  // may define anything.
  static const Regex Definition(
      "^[[:blank:]]*([0-9]+:[[:blank:]]*)*"
      "([A-Za-z_.$\"][A-Za-z0-9_.$\"]*[[:blank:]]*:|\\.[a-z])",
      Regex::Newline);
  return Call.isInlineAsm() &&
         traitsOf(*deviceVendor(*Call.getModule())).HasFileWideLabels &&
         Definition.match(join(split(assemblyOf(Call), "${:uid}"), "%"));
}

/// Whether \p Text is one access with a hint for the caches, as __ldcs is. A
/// load that the L1 cache may answer cannot wait for another block.
static bool isHintedAccess(StringRef Text) {
  static const Regex Access(
      "^(ld\\.global\\.(ca|cs|lu|nc)|st\\.global\\.(cg|cs|wb|wt))"
      "\\.[a-z0-9.]+[^;A-Za-z_]*;$");
  return Access.match(Text.trim());
}

unsigned DeviceEffects::ofAssembly(const CallBase &Call) const {
  StringRef Text = assemblyOf(Call);
  if (isHintedAccess(Text))
    return 0;
  unsigned Kinds = ofInstructionText(Text);
  if (definesSymbol(Call))
    Kinds |= Effects::DefinesSymbol;
  if (mentions(Text, {"ld.", "load", "atom"}) && !Text.contains("shared") &&
      Call.mayHaveSideEffects())
    Kinds |= mentions(Text, {"bra", "s_cbranch"}) ? Effects::Waits
                                                  : Effects::ReturnsPoll;
  // It keeps the compiler from hoisting the plain loads around it.
  if (StringRef(cast<InlineAsm>(Call.getCalledOperand())->getConstraintString())
          .contains("~{memory}") &&
      !mentions(Text, {"shared", "mma", "async", "bar.sync"}))
    Kinds |= Effects::Polls;
  if (assemblyCalls(Call))
    Kinds |= Effects::CallsUnknown;
  // It can name a variable that IR does not show it to use.
  if (!M.getModuleInlineAsm().empty() ||
      any_of(M.globals(), [&](const GlobalVariable &Variable) {
        return outlivesLaunch(Variable) && Text.contains(Variable.getName());
      }))
    Kinds |= Effects::UsesImage;
  return Kinds;
}

unsigned DeviceEffects::ofCall(const CallBase &Call) const {
  if (Call.isInlineAsm())
    return ofAssembly(Call);
  const Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee ? Callee->getName() : "";
  if (Callee && Callee->isIntrinsic())
    return ofInstructionText(Name) |
           (mentions(Name, {"atomic", "buffer.load", "global.load"})
                ? Effects::ReturnsPoll
                : 0U);
  if (Effects::isService(Name))
    return 0;
  if (!Callee || Callee->isDeclaration())
    return Effects::CallsUnknown | Effects::CallsLinkable |
           (Callee ? Effects::CallsUndefined : 0U);
  // With -fgpu-rdc, another file may replace it.
  if (Callee->isInterposable())
    return Known.lookup(Callee) | Effects::CallsUnknown |
           Effects::CallsLinkable;
  bool IsInlined = Callee->hasFnAttribute(Attribute::AlwaysInline);
  return Known.lookup(Callee) | (IsInlined ? 0U : Effects::CallsLinkable);
}

/// Adds what is stored in \p Slot, if that is a plain local variable.
static bool addContents(const Value &Slot, SetVector<const Value *> &Sources) {
  return all_of(Slot.users(), [&](const User *U) {
    if (isa<AddrSpaceCastInst>(U))
      return addContents(*U, Sources);
    auto *Store = dyn_cast<StoreInst>(U);
    if (!Store)
      return isa<LoadInst>(U) || cast<Instruction>(U)->isLifetimeStartOrEnd();
    Sources.insert(Store->getValueOperand());
    return Store->getValueOperand() != &Slot;
  });
}

/// Whether \p Pointer is to shared or local memory in any kernel of its module.
/// The front end passes it through variables, parameters and results.
static bool isPrivateToBlock(const Value &Pointer) {
  constexpr size_t MaxSources = 256;
  SetVector<const Value *> Sources;
  Sources.insert(&Pointer);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const Value *Object = getUnderlyingObject(Sources[Next]);
    auto *Call = dyn_cast<CallBase>(Object);
    if (auto *Load = dyn_cast<LoadInst>(Object)) {
      const Value *Slot = Load->getPointerOperand()->stripPointerCasts();
      if (!isa<AllocaInst>(Slot) || !addContents(*Slot, Sources))
        return false;
    } else if (auto *Parameter = dyn_cast<Argument>(Object)) {
      const Function &F = *Parameter->getParent();
      if (F.use_empty() || F.hasAddressTaken() ||
          F.getCallingConv() != CallingConv::C)
        return false;
      for (const User *Site : F.users())
        if (isa<CallBase>(Site))
          Sources.insert(Site->getOperand(Parameter->getArgNo()));
    } else if (const Function *Callee =
                   Call ? Call->getCalledFunction() : nullptr;
               Callee && !Callee->isDeclaration()) {
      for (const BasicBlock &Block : *Callee)
        if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
          Sources.insert(Return->getReturnValue());
    } else if (!isa<AllocaInst>(Object) && !isShared(*Object)) {
      return false;
    }
    if (Sources.size() > MaxSources)
      return false;
  }
  return true;
}

/// Whether \p I can see a write that another block makes during the launch.
static bool isPoll(const Instruction &I) {
  if (isa<StoreInst>(I) || isa<FenceInst>(I) || isa<CallBase>(I) ||
      !(I.isAtomic() || I.isVolatile()))
    return false;
  return !isPrivateToBlock(*I.getOperand(0));
}

/// A fence makes a poll of the plain loads around it. One under a condition is
/// a barrier's choice of scope, in HIP's headers.
static bool isDeviceFence(const Instruction &I, bool InLoop) {
  auto *Fence = dyn_cast<FenceInst>(&I);
  if (!Fence || !(InLoop || I.getParent()->isEntryBlock()))
    return false;
  SmallVector<StringRef> Scopes;
  I.getContext().getSyncScopeNames(Scopes);
  return !mentions(Scopes[Fence->getSyncScopeID()],
                   {"workgroup", "wavefront", "block", "singlethread"});
}

using BlockSet = SmallPtrSet<const BasicBlock *, 8>;

/// Follows a polled value through its function's local variables, to see what
/// it can decide. \p Loop has the blocks of the loop around it, if any.
static unsigned useOfPoll(const Instruction &Poll, const BlockSet &Loop) {
  unsigned Kinds = 0;
  SetVector<const Value *> Holders;
  Holders.insert(&Poll);
  for (size_t Next = 0; Next < Holders.size(); ++Next)
    for (const User *U : Holders[Next]->users()) {
      const auto &I = cast<Instruction>(*U);
      bool Decides = I.isTerminator() || isa<MemIntrinsic>(I) ||
                     (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
      const Value *Holder = &I;
      if (auto *Store = dyn_cast<StoreInst>(&I)) {
        if (Store->getValueOperand() != Holders[Next])
          continue;
        Holder = getUnderlyingObject(Store->getPointerOperand());
        Decides = !isa<AllocaInst>(Holder);
      }
      if (isa<ReturnInst>(I))
        Kinds |= Effects::ReturnsPoll;
      else if (!Decides)
        Holders.insert(Holder);
      else if (Loop.contains(I.getParent()))
        return Effects::Polls | Effects::Waits;
      else
        Kinds |= Effects::Polls;
    }
  return Kinds;
}

unsigned DeviceEffects::scan(const Instruction &I, const BlockSet &Loop) {
  auto *Call = dyn_cast<CallBase>(&I);
  unsigned Kinds = Call ? ofCall(*Call) : 0;
  if (isDeviceFence(I, !Loop.empty()))
    Kinds |= Effects::Polls;
  if (!Loop.empty() && (Kinds & Effects::Polls))
    Kinds |= Effects::Waits;
  if (isPoll(I) || (Kinds & Effects::ReturnsPoll))
    Kinds = (Kinds & ~Effects::ReturnsPoll) | useOfPoll(I, Loop);
  for (const Use &U : I.operands())
    if (isa<Constant>(U) && !(Call && Call->isCallee(&U)) &&
        belongsToImage(*cast<Constant>(U)))
      Kinds |= Effects::UsesImage;
  return Kinds;
}

unsigned DeviceEffects::scan(const Function &F, bool IsRecursive) {
  unsigned Kinds = 0;
  for (auto Blocks = scc_begin(&F); !Blocks.isAtEnd(); ++Blocks) {
    BlockSet Loop;
    if (Blocks.hasCycle())
      Loop.insert((*Blocks).begin(), (*Blocks).end());
    for (const BasicBlock *Block : *Blocks)
      for (const Instruction &I : *Block)
        Kinds |= scan(I, Loop);
  }
  return IsRecursive && (Kinds & Effects::Polls) ? Kinds | Effects::Waits
                                                 : Kinds;
}

void DeviceEffects::analyze() {
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group) {
    // Functions that call each other are read again until nothing is new.
    for (bool Grew = true; std::exchange(Grew, false);)
      for (const CallGraphNode *Node : *Group)
        if (const Function *F = Node->getFunction(); F && !F->isDeclaration()) {
          unsigned Kinds = scan(*F, Group.hasCycle());
          Grew |= Group.hasCycle() && (Kinds & ~Known[F]);
          Known[F] |= Kinds;
        }
  }
}

Effects DeviceEffects::of(const Function &F) {
  if (Known.empty())
    analyze();
  auto Found = Known.find(&F);
  return {Found == Known.end() ? ~0U : Found->second};
}

uint64_t DeviceEffects::staticSharedOf(const Function &Kernel) const {
  if (none_of(M.globals(), isShared))
    return 0;
  SetVector<const Constant *> Reached;
  Reached.insert(&Kernel);
  auto AddOperands = [&](const User &U) {
    for (const Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Reached.insert(cast<Constant>(Operand));
  };
  const DataLayout &Layout = M.getDataLayout();
  uint64_t Bytes = 0;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Constant &C = *Reached[Next];
    // With room for the padding before it.
    if (auto *Variable = dyn_cast<GlobalVariable>(&C); isShared(C))
      Bytes += Layout.getTypeAllocSize(Variable->getValueType()) +
               Layout.getPreferredAlign(Variable).value() - 1;
    AddOperands(C);
    if (auto *F = dyn_cast<Function>(&C))
      for_each(instructions(*F), AddOperands);
  }
  return Bytes;
}

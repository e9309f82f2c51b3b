//===- HostSimplifier.cpp - Brings launch sizes into view -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostSimplifier.h"
#include "ExactValues.h"
#include "LaunchSlice.h"
#include "subarch/Compat.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/MemoryDependenceAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <set>

using namespace llvm;
using namespace subarch;

asm(SUBARCH_WEAK_ESCAPE_VTABLE);

struct HostSimplifier::Passes {
  Passes() {
    // Without type-based aliasing, which -O0 builds may not obey.
    Functions.registerPass([] {
      AAManager AA;
      AA.registerFunctionAnalysis<BasicAA>();
      return AA;
    });
    Functions.registerPass([] {
      TargetLibraryInfoImpl Library{Triple()};
      Library.disableAllFunctions();
      return TargetLibraryAnalysis(Library);
    });
    // A kernel's arguments are stored between its configuration and the launch.
    Functions.registerPass([] {
      constexpr unsigned ScanLimit = 1000;
      return MemoryDependenceAnalysis(ScanLimit);
    });
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(SCCs);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);
    Registers.addPass(SROAPass(SROAOptions::ModifyCFG));
    Registers.addPass(EarlyCSEPass());
    Registers.addPass(SimplifyCFGPass());
    Arithmetic.addPass(SCCPPass());
    Arithmetic.addPass(InstCombinePass());
    Arithmetic.addPass(SimplifyCFGPass());
    Memory.addPass(GVNPass());
    Memory.addPass(InstCombinePass());
    Memory.addPass(SimplifyCFGPass());
  }

  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager SCCs;
  ModuleAnalysisManager Modules;
  FunctionPassManager Registers;
  /// Slower, and run only once there is nothing to inline.
  FunctionPassManager Arithmetic;
  /// Slower still, and run only if a size is still read from memory.
  FunctionPassManager Memory;
};

/// The instructions that may be inlined or simplified again for one launch.
static constexpr size_t LaunchBudget = 200000;

/// Given integers that fit its registers, SimplifyCFG packs the cases of a
/// switch, after which they no longer say what the value is.
static void forgetNativeIntegers(Module &M) {
  SmallVector<StringRef> Parts(split(M.getDataLayoutStr(), '-'));
  erase_if(Parts, [](StringRef Part) {
    return Part.consume_front("n") && !Part.starts_with("i");
  });
  M.setDataLayout(join(Parts, "-"));
}

HostSimplifier::HostSimplifier(Module &M, ArrayRef<HostKernel> Kernels,
                               bool ForHints, bool WithArguments)
    : M(M), ForHints(ForHints), WithArguments(WithArguments),
      Markers(M, Kernels), LLVMPasses(std::make_unique<Passes>()) {
  keepOnlyExactValues(M);
  forgetNativeIntegers(M);
  for (const HostKernel &K : Kernels)
    for (GlobalObject *Address :
         {static_cast<GlobalObject *>(K.Stub), K.Handle}) {
      KernelAddresses.insert(Address);
      enqueueUsers(*Address);
    }
}

/// Those that use a table of kernels count too.
void HostSimplifier::enqueueUsers(Constant &Address) {
  if (!SeenHolders.insert(&Address).second)
    return;
  for (Use &U : Address.uses()) {
    auto *I = dyn_cast<Instruction>(U.getUser());
    if (isRegistration(U))
      continue;
    if (!I)
      enqueueUsers(*cast<Constant>(U.getUser()));
    else if (!Markers.isStub(*I->getFunction()))
      enqueue(*I->getFunction());
  }
}

void HostSimplifier::enqueue(Function &F) {
  if (Queued.insert(&F).second)
    Queue.push_back(&F);
}

HostSimplifier::~HostSimplifier() = default;

FunctionAnalysisManager &HostSimplifier::analyses() {
  return LLVMPasses->Functions;
}

/// A dim3's x and y travel as one i64, which no store of an axis can feed.
static void splitPackedLoads(ArrayRef<LoadInst *> Loads) {
  using namespace PatternMatch;
  for (LoadInst *Load : Loads) {
    if (!Load->isSimple() || !Load->getType()->isIntegerTy(64) ||
        none_of(Load->users(), [](User *U) {
          return match(U, m_LShr(m_Value(), m_SpecificInt(32)));
        }))
      continue;
    IRBuilder<> B(Load);
    auto Half = [&](unsigned Index) {
      Value *Address = B.CreateConstGEP1_32(B.getInt32Ty(),
                                            Load->getPointerOperand(), Index);
      return B.CreateAlignedLoad(B.getInt32Ty(), Address, Align(1));
    };
    Value *Low = B.CreateZExt(Half(0), Load->getType());
    Value *High = B.CreateZExt(Half(1), Load->getType());
    Load->replaceAllUsesWith(B.CreateOr(Low, B.CreateShl(High, 32)));
    Load->eraseFromParent();
  }
}

void HostSimplifier::simplify(Function &F) {
  Markers.rewrite(F);
  analyses().invalidate(F, PreservedAnalyses::none());
  LLVMPasses->Registers.run(F, analyses());
}

/// With \p KeepLocation, messages about the inlined code point at the call.
static bool inlineCall(CallBase &Call, bool KeepLocation) {
  // A coroutine's body runs later than the call.
  if (Call.getCalledFunction()->isPresplitCoroutine())
    return false;
  Function &Caller = *Call.getFunction();
  DebugLoc Location = Call.getDebugLoc();
  InlineFunctionInfo Info;
  if (!InlineFunction(Call, Info, false, nullptr, false).isSuccess())
    return false;
  if (KeepLocation && Caller.getSubprogram())
    for (CallBase *Inlined : Info.InlinedCallSites)
      Inlined->setDebugLoc(Location);
  return true;
}

size_t HostSimplifier::countKernelUses(const Function &F) const {
  return count_if(instructions(F), [&](const Instruction &I) {
    return any_of(I.operands(),
                  [&](const Value *V) { return KernelAddresses.contains(V); });
  });
}

void HostSimplifier::process(Function &F) {
  // After a longjmp, memory and registers may disagree.
  if (F.callsFunctionThatReturnsTwice())
    return;
  Processed.insert(&F);
  simplify(F);
  size_t Budget = LaunchBudget * std::max<size_t>(countKernelUses(F), 1),
         Spent = 0;
  auto Spend = [&](const Function &Body) {
    return (Spent += Body.getInstructionCount()) < Budget;
  };
  constexpr unsigned MaxRounds = 48;
  enum { None, Arithmetic, Memory } LastRun = None;
  for (unsigned Round = 0; Round < MaxRounds && Spend(F);) {
    LaunchSlice Slice(F, Markers, KernelAddresses, WithArguments);
    bool Inlined = false;
    for (CallBase *Call : Slice.Calls) {
      Function &Callee = *Call->getCalledFunction();
      // Once for the callee is less work than once for each call.
      if (Shrunk.insert(&Callee).second) {
        analyses().invalidate(Callee, PreservedAnalyses::none());
        LLVMPasses->Registers.run(Callee, analyses());
      }
      Inlined |= Spend(Callee) && inlineCall(*Call, !countKernelUses(Callee));
    }
    if (Inlined) {
      simplify(F);
      LastRun = None;
      ++Round;
    } else if (LastRun == None) {
      LLVMPasses->Arithmetic.run(F, analyses());
      LastRun = Arithmetic;
    } else if (!Slice.Loads.empty() && LastRun != Memory) {
      splitPackedLoads(Slice.Loads);
      analyses().invalidate(F, PreservedAnalyses::none());
      LLVMPasses->Memory.run(F, analyses());
      LastRun = Memory;
    } else if (Spent < Budget) {
      if (any_of(Slice.Parameters, callersMayKnow) &&
          !SharedCopies.contains(&F))
        inlineIntoCallers(F);
      return;
    }
  }
  LLVMPasses->Arithmetic.run(F, analyses());
  OverBudget.insert(&F);
}

/// Simplifying a function takes more than linear time, so thousands of calls
/// cannot all be inlined into one. Those that agree in their constants share
/// a copy of \p F instead.
void HostSimplifier::shareCopies(Function &F, ArrayRef<CallBase *> Calls) {
  constexpr size_t MaxGroups = 32;
  using Constants = std::vector<Constant *>;
  std::vector<Constants> Keys(Calls.size(), Constants(F.arg_size()));
  for (unsigned Index = 0; Index < F.arg_size(); ++Index) {
    for (auto [Key, Call] : zip(Keys, Calls))
      Key[Index] = dyn_cast<ConstantInt>(Call->getArgOperand(Index));
    if (std::set(Keys.begin(), Keys.end()).size() > MaxGroups)
      for (Constants &Key : Keys)
        Key[Index] = nullptr;
  }

  std::map<Constants, Function *> Groups;
  for (auto [Key, Call] : zip(Keys, Calls)) {
    Function *&Shared = Groups[Key];
    if (!Shared) {
      ValueToValueMapTy Map;
      Shared = CloneFunction(&F, Map);
      for (auto [Parameter, Value] : zip(Shared->args(), Key))
        if (Value)
          Parameter.replaceAllUsesWith(Value);
      SharedCopies.insert(Shared);
      Markers.addLauncher(*Shared);
      enqueue(*Shared);
    }
    Call->setCalledFunction(Shared);
  }
}

static MapVector<Function *, SmallVector<CallBase *>>
callsByCaller(Function &F) {
  MapVector<Function *, SmallVector<CallBase *>> Callers;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U); Call &&
                                            Call->getCalledFunction() == &F &&
                                            !is_contained(Call->args(), &F))
      Callers[Call->getFunction()].push_back(Call);
  return Callers;
}

/// Only an internal function's callers are all in sight: the linker may give
/// another file's calls to this file's copy of an inline function. Any other
/// keeps its body, whose launches still count, and only adds hints.
void HostSimplifier::inlineIntoCallers(Function &F) {
  bool IsClosed =
      F.hasLocalLinkage() && !F.hasAddressTaken(nullptr, false, false);
  if ((!IsClosed && !(ForHints && isTrustworthy(F))) ||
      !isInlineViable(F).isSuccess())
    return;
  constexpr size_t MaxGrowth = 20000;
  SmallPtrSet<Function *, 4> Full;
  size_t Size = F.getInstructionCount(), Total = Carried[&F] + Size;
  if (Total > LaunchBudget) {
    OverBudget.insert(&F);
    return;
  }
  for (auto &[Caller, Calls] : callsByCaller(F)) {
    if (Calls.size() > 1 && Growth[Caller] + Calls.size() * Size > MaxGrowth) {
      Full.insert(Caller);
      // So that constants in its variables become arguments.
      if (!Caller->callsFunctionThatReturnsTwice())
        simplify(*Caller);
      continue;
    }
    Growth[Caller] += Calls.size() * Size;
    for (CallBase *Call : Calls)
      if (inlineCall(*Call, false)) {
        Carried[Caller] = std::max(Carried[Caller], Total);
        analyses().invalidate(*Caller, PreservedAnalyses::none());
        enqueue(*Caller);
      }
  }
  SmallVector<CallBase *> Left;
  for (auto &[Caller, Calls] : callsByCaller(F))
    if (Full.contains(Caller))
      append_range(Left, Calls);
  shareCopies(F, Left);
  if (IsClosed && F.use_empty()) {
    analyses().clear(F, F.getName());
    F.deleteBody();
  }
}

void HostSimplifier::drain() {
  for (; !Queue.empty(); Queue.pop_front()) {
    Queued.erase(Queue.front());
    if (!Queue.front()->isDeclaration())
      process(*Queue.front());
  }
  dropUnusedFunctions();
}

/// A launcher that was inlined everywhere would seem to launch any kernel.
void HostSimplifier::dropUnusedFunctions() {
  SetVector<Function *> Pending;
  for (Function &F : M)
    Pending.insert(&F);
  while (!Pending.empty()) {
    Function &F = *Pending.pop_back_val();
    if (!F.hasLocalLinkage() || !F.use_empty() || Markers.isStub(F))
      continue;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction())
        Pending.insert(Call->getCalledFunction());
    analyses().clear(F, F.getName());
    F.deleteBody();
  }
}

void HostSimplifier::run() {
  drain();
  // The functions that are left launch only what they get as a pointer. An
  // inline one that no call is left to does so for other files alone.
  for (Function &Runtime : M)
    if (Runtime.isDeclaration() && Markers.leadsToLaunch(Runtime))
      for (User *U : Runtime.users())
        if (auto *Call = dyn_cast<CallBase>(U)) {
          Function &F = *Call->getFunction();
          if (!Markers.isStub(F) && !Processed.contains(&F) &&
              !(F.isDiscardableIfUnused() && F.use_empty()))
            enqueue(F);
        }
  drain();
}

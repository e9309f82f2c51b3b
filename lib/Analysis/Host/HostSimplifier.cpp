//===- HostSimplifier.cpp - Brings launch sizes into view -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostSimplifier.h"
#include "ExactValues.h"
#include "LaunchSlice.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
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
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(SCCs);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);
    Registers.addPass(SROAPass(SROAOptions::ModifyCFG));
    Registers.addPass(EarlyCSEPass());
    Registers.addPass(SCCPPass());
    Registers.addPass(SimplifyCFGPass());
    Registers.addPass(InstCombinePass());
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
  /// Slower, and run only if a size is still read from memory.
  FunctionPassManager Memory;
};

HostSimplifier::HostSimplifier(Module &M, ArrayRef<HostKernel> Kernels,
                               bool ForHints)
    : ForHints(ForHints), Markers(M, Kernels),
      LLVMPasses(std::make_unique<Passes>()),
      Budget(200000 + 16 * int64_t(M.getInstructionCount())) {
  keepOnlyExactValues(M);
  for (const HostKernel &K : Kernels) {
    KernelAddresses.insert(K.Stub);
    KernelAddresses.insert(K.Handle);
  }
  for (const HostKernel &K : Kernels)
    for (Value *Address : {static_cast<GlobalObject *>(K.Stub), K.Handle})
      for (Use &U : Address->uses())
        if (auto *I = dyn_cast<Instruction>(U.getUser());
            I && !isRegistration(U) && !Markers.isStub(*I->getFunction()))
          enqueue(*I->getFunction());
}

void HostSimplifier::enqueue(Function &F) {
  if (Queued.insert(&F).second)
    Queue.push_back(&F);
}

HostSimplifier::~HostSimplifier() = default;

FunctionAnalysisManager &HostSimplifier::analyses() {
  return LLVMPasses->Functions;
}

bool HostSimplifier::spend(const Function &F) {
  Budget -= F.getInstructionCount();
  return Budget > 0;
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

void HostSimplifier::process(Function &F) {
  // After a longjmp, memory and registers may disagree.
  if (F.callsFunctionThatReturnsTwice())
    return;
  constexpr unsigned MaxRounds = 48;
  bool MemoryIsFresh = false;
  simplify(F);
  for (unsigned Round = 0; Round < MaxRounds && spend(F); ++Round) {
    LaunchSlice Slice(F, Markers, KernelAddresses, ForHints);
    bool Inlined = false;
    for (auto [Call, PassesKernel] : Slice.Calls)
      Inlined |=
          spend(*Call->getCalledFunction()) && inlineCall(*Call, PassesKernel);
    if (Inlined) {
      simplify(F);
      MemoryIsFresh = false;
    } else if (!Slice.Loads.empty() && !MemoryIsFresh) {
      splitPackedLoads(Slice.Loads);
      analyses().invalidate(F, PreservedAnalyses::none());
      LLVMPasses->Memory.run(F, analyses());
      MemoryIsFresh = true;
    } else {
      if (Slice.NeedsCallers && !SharedCopies.contains(&F))
        inlineIntoCallers(F);
      return;
    }
  }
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
  size_t Size = F.getInstructionCount();
  for (auto &[Caller, Calls] : callsByCaller(F)) {
    if (Calls.size() > 1 && Growth[Caller] + Calls.size() * Size > MaxGrowth) {
      Full.insert(Caller);
      // So that constants in its variables become arguments.
      if (!Caller->callsFunctionThatReturnsTwice() && spend(*Caller))
        simplify(*Caller);
      continue;
    }
    Growth[Caller] += Calls.size() * Size;
    for (CallBase *Call : Calls)
      if (spend(F) && inlineCall(*Call, false)) {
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

void HostSimplifier::run() {
  for (; !Queue.empty(); Queue.pop_front()) {
    Queued.erase(Queue.front());
    process(*Queue.front());
  }
}

//===- HostSimplifier.cpp - Brings launch sizes into view -----------------===//

#include "HostSimplifier.h"
#include "LaunchSlice.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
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

/// Whether the real compile may give \p I another value than folding it would.
static bool dependsOnOptimization(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (Callee && is_contained({Intrinsic::is_constant, Intrinsic::objectsize,
                              Intrinsic::allow_runtime_check},
                             Callee->getIntrinsicID()))
    return true;
  if (!isa<FPMathOperator>(I))
    return false;
  if (Call && Call->isInlineAsm())
    return false;
  if (I.getFastMathFlags().any())
    return true;
  if (!Callee || !Callee->isDeclaration())
    return false;
  // Fused or not, and by which library: only these have one right answer.
  StringRef Name = Callee->getName();
  Name.consume_front("llvm.");
  Name = Name.split('.').first;
  Name.consume_back("f");
  return !is_contained({"ceil", "floor", "trunc", "round", "fabs", "sqrt"},
                       Name);
}

/// Gives the users of such instructions a value that nothing can know.
static void hideUnstableValues(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (I.use_empty() || !dependsOnOptimization(I))
        continue;
      IRBuilder<> B(isa<PHINode>(I) ? &*I.getParent()->getFirstInsertionPt()
                                    : &I);
      auto *Type = FunctionType::get(I.getType(), false);
      CallInst *Unknown = B.CreateCall(InlineAsm::get(Type, "", "=X", true));
      Unknown->setOnlyAccessesInaccessibleMemory();
      Unknown->setDoesNotThrow();
      I.replaceAllUsesWith(Unknown);
    }
}

HostSimplifier::HostSimplifier(Module &M, ArrayRef<HostKernel> Kernels,
                               bool ForHints)
    : ForHints(ForHints), Markers(M, Stubs),
      LLVMPasses(std::make_unique<Passes>()),
      Budget(200000 + 16 * int64_t(M.getInstructionCount())) {
  hideUnstableValues(M);
  for (const HostKernel &K : Kernels) {
    Stubs.insert(K.Stub);
    KernelAddresses.insert(K.Stub);
    KernelAddresses.insert(K.Handle);
  }
  for (const HostKernel &K : Kernels)
    for (Value *Address : {static_cast<GlobalObject *>(K.Stub), K.Handle})
      for (Use &U : Address->uses())
        if (auto *I = dyn_cast<Instruction>(U.getUser());
            I && !isRegistration(U) && !Stubs.contains(I->getFunction()) &&
            Queued.insert(I->getFunction()).second)
          Queue.push_back(I->getFunction());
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
      if (Slice.NeedsCallers)
        inlineIntoCallers(F);
      return;
    }
  }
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
  SmallVector<CallBase *> Calls;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U); Call &&
                                            Call->getCalledFunction() == &F &&
                                            !is_contained(Call->args(), &F))
      Calls.push_back(Call);
  for (CallBase *Call : Calls) {
    Function *Caller = Call->getFunction();
    if (!spend(F) || !inlineCall(*Call, false))
      continue;
    analyses().invalidate(*Caller, PreservedAnalyses::none());
    if (Queued.insert(Caller).second)
      Queue.push_back(Caller);
  }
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

//===- Simplify.cpp - Optimizes what facts have changed -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Simplify.h"
#include "Hiding.h"
#include "WarpOrder.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace subarch;

void subarch::exposeValues(Function &F, Vendor V, FunctionAnalysisManager &AM) {
  LaunchReadMatcher Matcher(*F.getParent(), V);
  DenseMap<const Value *, Instruction *> Calls;
  BasicBlock &Entry = F.getEntryBlock();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->arg_empty() || Call->getIntrinsicID() ||
        !Matcher.match(I))
      continue;
    auto [First, IsNew] = Calls.try_emplace(Call->getCalledOperand(), Call);
    if (IsNew) {
      I.moveBefore(Entry, Entry.begin());
      continue;
    }
    I.replaceAllUsesWith(First->second);
    I.eraseFromParent();
  }
  AM.invalidate(F, SROAPass(SROAOptions::PreserveCFG).run(F, AM));
}

static constexpr const char *LastRoundsKey = "subarch.last-rounds";

void subarch::markLastRounds(Function &F, FunctionAnalysisManager &AM) {
  using namespace PatternMatch;
  // The count tells it from a loop with "#pragma unroll 1".
  auto IsRest = [](Value *Count) {
    return match(Count, m_And(m_Value(), m_LowBitMask()));
  };
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (ICmpInst *Test = L->getLatchCmpInst();
        Test && Test->isEquality() && any_of(Test->operands(), IsRest) &&
        hasUnrollTransformation(L) & TM_Disable)
      addStringMetadataToLoop(L, LastRoundsKey, 1);
}

static void releaseLastRounds(Function &F, FunctionAnalysisManager &AM) {
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (findOptionMDForLoop(L, LastRoundsKey) && hasFixedRounds(*L, AM))
      L->setLoopID(makePostTransformationMetadata(
          F.getContext(), L->getLoopID(), {"llvm.loop.unroll.", LastRoundsKey},
          {}));
}

static void propagate(Function &F, FunctionAnalysisManager &AM) {
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  Passes.addPass(SCCPPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(CorrelatedValuePropagationPass());
  Passes.addPass(ADCEPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(InstCombinePass());
  Passes.run(F, AM);
}

/// Returns whether there were any loops.
static bool unroll(Function &F, FunctionAnalysisManager &AM) {
  if (AM.getResult<LoopAnalysis>(F).empty())
    return false;
  releaseLastRounds(F, AM);
  holdRacingLoops(F, AM);
  LoopPassManager LoopPasses;
  LoopPasses.addPass(IndVarSimplifyPass(/*WidenIndVars=*/false));
  LoopPasses.addPass(LoopDeletionPass());
  LoopPasses.addPass(LoopFullUnrollPass());
  FunctionPassManager Passes;
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(LoopPasses)));
  Passes.run(F, AM);
  return true;
}

static bool revealSafeDivisions(Function &F, FunctionAnalysisManager &AM) {
  bool Changed = revealDivisions(F, [&](Instruction &Division, Use &Divisor) {
    // The call that hides it may have left the test that guards it.
    ConstantRange Range = AM.getResult<LazyValueAnalysis>(F).getConstantRange(
        Divisor, &Division, /*UndefAllowed=*/false);
    unsigned Bits = Range.getBitWidth();
    return !Range.contains(APInt::getZero(Bits)) &&
           !(Range.contains(APInt::getAllOnes(Bits)) &&
             (Division.getOpcode() == Instruction::SDiv ||
              Division.getOpcode() == Instruction::SRem));
  });
  if (Changed)
    AM.invalidate(F, PreservedAnalyses::none());
  return Changed;
}

void subarch::simplify(Function &F, FunctionAnalysisManager &AM) {
  AM.invalidate(F, PreservedAnalyses::none());
  // A quotient may be another's divisor, or a loop's count.
  constexpr unsigned MaxRounds = 4;
  revealSafeDivisions(F, AM);
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    propagate(F, AM);
    if (revealSafeDivisions(F, AM))
      continue;
    if (!unroll(F, AM))
      break;
    propagate(F, AM);
    if (!revealSafeDivisions(F, AM))
      break;
  }
}

//===- Hiding.cpp - Keeps facts from some operands ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hiding.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Prefix = "subarch.hide.";

static CallInst *asHidden(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand()->getName().starts_with(Prefix)
             ? Call
             : nullptr;
}

static Value *shown(Value *V) {
  CallInst *Hidden = asHidden(V);
  return Hidden ? Hidden->getArgOperand(0) : V;
}

/// Whether \p I passes its operands on as they are.
static bool onlyMoves(const Value &I) {
  return isa<PHINode, SelectInst, FreezeInst, BitCastInst, LoadInst, StoreInst,
             InsertElementInst, ExtractElementInst, ShuffleVectorInst,
             InsertValueInst, ExtractValueInst>(I);
}

/// The bits that an integer needs, negated if it may be negative. AMD divides
/// small ones by other code, which has other results for a divisor of zero.
static int32_t widthOf(const Value &V, const DataLayout &Layout) {
  KnownBits Known = computeKnownBits(&V, Layout);
  return Known.isNonNegative()
             ? int32_t(std::max(Known.countMaxActiveBits(), 1U))
             : -int32_t(ComputeMaxSignificantBits(&V, Layout));
}

/// Whether two operands of \p I that turn out equal could cancel out.
static bool mayCancel(const Instruction &I) {
  return I.isIntDivRem() || isa<FCmpInst>(I) ||
         I.getOpcode() == Instruction::FDiv;
}

/// The function's name has what the stock build knew: for a division the
/// operand's width, and else whether other arithmetic was out of sight behind
/// it. Arguments for that would make loops look too large to unroll.
static void hide(Use &U) {
  auto &By = *cast<Instruction>(U.getUser());
  int32_t Stock =
      By.isIntDivRem() ? widthOf(*U, By.getDataLayout()) : onlyMoves(*U);
  std::string Name;
  raw_string_ostream OS(Name);
  OS << Prefix << Stock << '.' << *U->getType();
  if (mayCancel(By))
    OS << '.' << U.getOperandNo();
  FunctionCallee Hide =
      By.getModule()->getOrInsertFunction(Name, U->getType(), U->getType());
  auto &Declaration = *cast<Function>(Hide.getCallee());
  Declaration.setDoesNotAccessMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::NoUnwind, Attribute::NoSync, Attribute::WillReturn,
        Attribute::Speculatable})
    Declaration.addFnAttr(Kind);
  U.set(IRBuilder<>(&By).CreateCall(Hide, U.get()));
}

static int32_t stockOf(const CallInst &Hidden) {
  int32_t Stock = 0;
  Hidden.getCalledOperand()
      ->getName()
      .substr(Prefix.size())
      .consumeInteger(10, Stock);
  return Stock;
}

/// Whether the integers that \p I takes go where no one has prepared for facts.
static bool leavesIntegers(const Instruction &I, bool IsRelocatable) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return isa<ReturnInst>(I) && !I.getFunction()->use_empty() &&
           !I.getFunction()->hasFnAttribute(Attribute::NoInline);
  // The headers keep halves in integers.
  if (auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return any_of(std::array{"f16", "f32", "f64"}, [&](StringRef Type) {
      return StringRef(Assembly->getAsmString()).contains(Type);
    });
  const Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return IsRelocatable;
  return !Callee->isIntrinsic() && !LaunchReadMatcher::isAccessor(*Callee) &&
         (IsRelocatable || !Callee->isDeclaration());
}

static bool mustHide(const Use &U, bool IsRelocatable) {
  auto &By = *cast<Instruction>(U.getUser());
  Type *T = U->getType();
  if (isa<Constant>(U) || onlyMoves(By))
    return false;
  if (By.isIntDivRem())
    return !isa<Constant>(By.getOperand(1));
  if (!T->isFPOrFPVectorTy())
    return T->isIntOrIntVectorTy() && leavesIntegers(By, IsRelocatable);
  // What other arithmetic yields is unknown already, unless it cancels out.
  return !isa<Argument, BinaryOperator>(U) || mayCancel(By);
}

bool subarch::hideOperands(Function &F, bool IsRelocatable) {
  SmallVector<Use *> Operands;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (mustHide(U, IsRelocatable))
        Operands.push_back(&U);
  for (Use *U : Operands)
    hide(*U);
  return !Operands.empty();
}

bool subarch::revealDivisions(
    Function &F, function_ref<bool(Instruction &, Use &)> IsDefined) {
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    CallInst *Divisor = I.isIntDivRem() ? asHidden(I.getOperand(1)) : nullptr;
    if (!Divisor || !I.getType()->isIntegerTy() ||
        !IsDefined(I, Divisor->getArgOperandUse(0)))
      continue;
    for (Use &U : I.operands())
      U.set(shown(U));
    Changed = true;
  }
  return Changed;
}

bool subarch::isPlainArithmetic(const CallBase &Call) {
  // CUDA's headers have one instruction of assembly for an operation on halves.
  static const Regex OnHalves(
      "^[{[:space:]]*(abs|add|cvt|fma|max|min|mul|neg|sub)\\.[a-z0-9.]*f16"
      "[a-z0-9.]* [$0-9, ]*;[}[:space:]]*$");
  if (!Call.doesNotAccessMemory() || Call.arg_empty())
    return false;
  if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return !Assembly->hasSideEffects() &&
           OnHalves.match(Assembly->getAsmString());
  StringRef Name = Call.getCalledOperand()->getName();
  return Name.starts_with(Prefix) ||
         (isa<IntrinsicInst>(Call) && !Call.isConvergent() &&
          !Name.starts_with("llvm.amdgcn.mbcnt"));
}

bool subarch::hasFixedRounds(const Loop &L, FunctionAnalysisManager &AM) {
  return AM.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent())
      .getSmallConstantTripCount(&L);
}

bool subarch::isComputable(const Value &V, Function &F,
                           FunctionAnalysisManager &AM) {
  SetVector<const Value *> Sources;
  Sources.insert(&V);
  SmallVector<const PHINode *> Joins;
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const Value *Source = Sources[Next];
    if (isa<Constant>(Source))
      continue;
    auto *I = dyn_cast<Instruction>(Source);
    auto *Call = dyn_cast<CallBase>(Source);
    if (!I || isa<AllocaInst>(I) ||
        (Call && (Call->arg_empty() || !Call->doesNotAccessMemory())))
      return false;
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      auto *Table = dyn_cast<GlobalVariable>(
          getUnderlyingObject(Load->getPointerOperand()));
      if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer())
        return false;
    } else if (I->mayReadOrWriteMemory()) {
      return false;
    }
    if (auto *Join = dyn_cast<PHINode>(I))
      Joins.push_back(Join);
    // Arithmetic on a choice between constants is done on each of them.
    for (const Value *Operand : drop_begin(I->operands(), isa<SelectInst>(I)))
      Sources.insert(Operand);
  }
  return all_of(Joins, [&](const PHINode *Join) {
    LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);
    return !Loops.isLoopHeader(Join->getParent()) ||
           hasFixedRounds(*Loops.getLoopFor(Join->getParent()), AM);
  });
}

static Value *createUnknownZero(Function &F, Vendor V) {
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  auto Read = [&](StringRef Text, StringRef Constraint) {
    CallInst *Call = B.CreateCall(InlineAsm::get(
        FunctionType::get(B.getInt32Ty(), false), Text, Constraint, false));
    Call->setDoesNotAccessMemory();
    Call->setDoesNotThrow();
    return Call;
  };
  switch (V) {
  case Vendor::NVIDIA:
    // ptxas sees through any constant, but does not know the grid's limits.
    return B.CreateLShr(Read("mov.u32 $0, %nctaid.z;", "=r"), 16);
  case Vendor::AMD:
    return Read("s_mov_b32 $0, 0", "=s");
  }
  llvm_unreachable("unknown vendor");
}

static Value *mixWithZero(IRBuilder<> &B, Value *V, Value *Zero) {
  Type *T = V->getType();
  if (isa<UndefValue>(V))
    V = Constant::getNullValue(T);
  Type *Bits = T->getWithNewType(B.getIntNTy(T->getScalarSizeInBits()));
  // The high half of a divisor must be as unknown as the low one.
  if (T->isIntegerTy(64))
    Zero = B.CreateMul(B.CreateZExt(Zero, T), B.getInt64(0x100000001));
  Zero = B.CreateZExtOrTrunc(Zero, Bits->getScalarType());
  if (auto *Vector = dyn_cast<VectorType>(T))
    Zero = B.CreateVectorSplat(Vector->getElementCount(), Zero);
  return B.CreateBitCast(B.CreateXor(B.CreateBitCast(V, Bits), Zero), T);
}

/// A sum may start from a known zero. That is exact, and leaves it unknown.
static bool startsSum(const CallInst &Hidden) {
  auto *Start = dyn_cast<Constant>(Hidden.getArgOperand(0));
  return Start && Start->isNullValue() &&
         all_of(Hidden.users(), [&](const User *U) {
           auto *Sum = dyn_cast<BinaryOperator>(U);
           return Sum && Sum->getOpcode() == Instruction::FAdd &&
                  any_of(Sum->operands(), [](Value *Term) {
                    return !isa<Constant>(shown(Term));
                  });
         });
}

/// A back end may take a vector apart, and find its elements.
static bool hasConstantElement(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!isa_and_nonnull<InsertElementInst, ShuffleVectorInst>(I))
    return isa<Constant>(V) && !isa<PoisonValue>(V);
  return hasConstantElement(I->getOperand(0)) ||
         hasConstantElement(I->getOperand(1));
}

/// Whether a back end could make more of \p Operand in \p By than in the stock
/// build, of which hide() has kept \p Stock.
static bool tellsMore(Value &Operand, const Instruction &By, int32_t Stock) {
  const DataLayout &Layout = By.getDataLayout();
  bool IsTwice = isa<BinaryOperator, FCmpInst>(By) &&
                 shown(By.getOperand(0)) == shown(By.getOperand(1));
  if (By.isIntDivRem()) {
    constexpr int32_t Narrow = 32;
    Value *Divisor = shown(By.getOperand(1));
    return IsTwice || (widthOf(Operand, Layout) != Stock &&
                       (&Operand == Divisor ||
                        std::abs(widthOf(*Divisor, Layout)) < Narrow - 1));
  }
  if (!Operand.getType()->isFPOrFPVectorTy() ||
      is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                   By.getOpcode()))
    return false;
  if (IsTwice)
    return By.getFastMathFlags().noNaNs();
  // It may merge two operations that a branch has kept apart.
  return Stock && isa<BinaryOperator, CallInst>(Operand) &&
         !isa<FCmpInst>(By) &&
         !(isa<IntrinsicInst>(By) &&
           is_contained({Intrinsic::fma, Intrinsic::fmuladd},
                        cast<IntrinsicInst>(By).getIntrinsicID()));
}

/// Lets a back end know again that \p V fits \p Width, as widthOf() gives that.
static Value *restoreWidth(IRBuilder<> &B, Value *V, int32_t Width) {
  Type *T = V->getType();
  return B.CreateIntCast(
      B.CreateTrunc(V, T->getWithNewBitWidth(std::abs(Width))), T, Width < 0);
}

void subarch::settleOperands(Function &F, Vendor V,
                             FunctionAnalysisManager &AM) {
  Value *Zero = nullptr;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    CallInst *Hidden = asHidden(&I);
    if (!Hidden)
      continue;
    Value *Operand = Hidden->getArgOperand(0);
    int32_t Stock = stockOf(*Hidden);
    auto TellsMore = [&](User *By) {
      return tellsMore(*Operand, *cast<Instruction>(By), Stock);
    };
    if (!I.use_empty() && !startsSum(*Hidden) &&
        (any_of(I.users(), TellsMore) || hasConstantElement(Operand) ||
         isComputable(*Operand, F, AM))) {
      if (!Zero)
        Zero = createUnknownZero(F, V);
      IRBuilder<> B(&I);
      // Two equal constants must not be hidden as one value.
      const Use &First = *I.use_begin();
      bool IsSecond = First.getOperandNo() == 1 &&
                      mayCancel(*cast<Instruction>(First.getUser()));
      Operand = mixWithZero(B, Operand, IsSecond ? B.CreateShl(Zero, 1) : Zero);
      if (Stock && all_of(I.users(), [](User *By) {
            return cast<Instruction>(By)->isIntDivRem();
          }))
        Operand = restoreWidth(B, Operand, Stock);
    }
    Function *Declaration = Hidden->getCalledFunction();
    I.replaceAllUsesWith(Operand);
    I.eraseFromParent();
    if (Declaration->use_empty())
      Declaration->eraseFromParent();
  }
}

//===- LowerToCPU.cpp - Makes device IR run on the host -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It knows the reads by name and shares no code with the passes that it checks.
//
//===----------------------------------------------------------------------===//

#include "LowerToCPU.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace subarch;

static Value *fieldAt(IRBuilder<> &B, size_t Offset) {
  Module &M = *B.GetInsertBlock()->getModule();
  return B.CreateConstGEP1_32(
      B.getInt8Ty(), M.getOrInsertGlobal("registers", B.getInt8Ty()), Offset);
}

static void callHost(IRBuilder<> &B, StringRef Name, Value *Argument) {
  B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                   Name, B.getVoidTy(), B.getInt32Ty()),
               B.CreateZExt(Argument, B.getInt32Ty()));
}

static void checkRange(Instruction &I) {
  std::optional<ConstantRange> Range;
  if (MDNode *Node = I.getMetadata(LLVMContext::MD_range))
    Range = getConstantRangeFromMetadata(*Node);
  I.setMetadata(LLVMContext::MD_range, nullptr);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (Attribute A = Call->getAttributes().getRetAttr(Attribute::Range);
        A.isValid())
      Range = A.getRange();
    Call->removeRetAttr(Attribute::Range);
  }
  if (!Range || Range->isFullSet())
    return;
  IRBuilder<> B(I.getNextNode());
  callHost(B, "outOfRange",
           B.CreateICmpUGE(B.CreateSub(&I, B.getInt(Range->getLower())),
                           B.getInt(Range->getUpper() - Range->getLower())));
}

static std::optional<size_t> offsetOfRegister(StringRef Name) {
  static constexpr struct {
    StringLiteral Part;
    size_t Offset;
    bool HasAxis;
  } Table[] = {{"ntid.", offsetof(Registers, Block), true},
               {"nctaid.", offsetof(Registers, Grid), true},
               {"tid.", offsetof(Registers, ThreadID), true},
               {"ctaid.", offsetof(Registers, BlockID), true},
               {"workitem.id.", offsetof(Registers, ThreadID), true},
               {"workgroup.id.", offsetof(Registers, BlockID), true},
               {"warpsize", offsetof(Registers, WarpSize), false},
               {"wavefrontsize", offsetof(Registers, WarpSize), false},
               {"laneid", offsetof(Registers, LaneID), false}};
  for (const auto &Row : Table)
    if (size_t At = Name.find(Row.Part); At != StringRef::npos)
      return Row.Offset +
             (Row.HasAxis ? 4 * (Name[At + Row.Part.size()] - 'x') : 0);
  return std::nullopt;
}

static void lowerCall(CallInst &Call) {
  auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  std::string Text(Assembly ? StringRef(Assembly->getAsmString())
                            : Call.getCalledOperand()->getName());
  StringRef Name = Text;
  if (!Assembly && !Name.starts_with("llvm.nvvm.") &&
      !Name.starts_with("llvm.amdgcn.") && Name != "llvm.trap")
    return Call.setCallingConv(CallingConv::C);

  IRBuilder<> B(&Call);
  auto Address = [&](size_t Offset) {
    return B.CreateAddrSpaceCast(fieldAt(B, Offset), Call.getType());
  };
  if (std::optional<size_t> Offset = offsetOfRegister(Name))
    Call.replaceAllUsesWith(
        B.CreateLoad(B.getInt32Ty(), fieldAt(B, *Offset), true));
  else if (Name.ends_with("dispatch.ptr"))
    Call.replaceAllUsesWith(Address(offsetof(Registers, Header)));
  else if (Name.ends_with("implicitarg.ptr"))
    Call.replaceAllUsesWith(Address(offsetof(Registers, WholeBlocks)));
  else if (Name.contains("bar") || Name == "llvm.trap")
    callHost(B, Name == "llvm.trap" ? "trap" : "barrier", B.getFalse());
  else
    report_fatal_error("cannot run " + Name, false);
  Call.eraseFromParent();
}

static void countInstructions(BasicBlock &Block) {
  auto Count = count_if(Block, [](Instruction &I) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    return !isa<PHINode>(I) && !(Call && Call->isAssumeLikeIntrinsic());
  });
  IRBuilder<> B(Block.getTerminator());
  Value *Counter = fieldAt(B, offsetof(Registers, Executed));
  B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter, true),
                            B.getInt64(Count)),
                Counter, true);
}

void subarch::lowerToCPU(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.isDeclaration())
      continue;
    F.setCallingConv(CallingConv::C);
    F.setAttributes({});
    F.setComdat(nullptr);
    for (BasicBlock &Block : F)
      countInstructions(Block);
    SmallVector<Instruction *> Original(make_pointer_range(instructions(F)));
    for (Instruction *I : Original) {
      checkRange(*I);
      I->setMetadata(LLVMContext::MD_invariant_load, nullptr);
      if (auto *Call = dyn_cast<CallInst>(I))
        lowerCall(*Call);
      else if (isa<FenceInst>(I))
        I->eraseFromParent();
    }
  }
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.getName().starts_with("llvm."))
      Variable.eraseFromParent();
    else if (Variable.hasExternalWeakLinkage()) {
      // threadIdx and its relatives, whose address unoptimized code passes.
      Variable.setLinkage(GlobalValue::InternalLinkage);
      Variable.setInitializer(Constant::getNullValue(Variable.getValueType()));
    }
}

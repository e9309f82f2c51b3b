//===- Check.cpp - Traps on a launch that breaks the facts ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The sizes are read in ways that no pass recognizes, or the facts under test
// would fold the test away.
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "subarch/Analysis/Device/ArgumentReads.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Host/Stub.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace subarch;

namespace {

struct AxisSizes {
  Value *Block, *Grid;
};

} // namespace

static AxisSizes readNVPTX(IRBuilder<> &B, unsigned Axis) {
  auto Read = [&](StringRef Register) {
    std::string Text =
        ("mov.u32 $0, %" + Register + "." + Twine("xyz"[Axis]) + ";").str();
    return B.CreateCall(InlineAsm::get(FunctionType::get(B.getInt32Ty(), false),
                                       Text, "=r", true));
  };
  return {Read("ntid"), Read("nctaid")};
}

static AxisSizes readAMDGPU(IRBuilder<> &B, unsigned Axis) {
  constexpr unsigned ConstantAddressSpace = 4, SizeField = 4, GridField = 12;
  Value *Packet = B.CreateIntrinsic(B.getPtrTy(ConstantAddressSpace),
                                    Intrinsic::amdgcn_dispatch_ptr, {});
  auto Read = [&](unsigned Field, unsigned Bytes) {
    Value *Address =
        B.CreateConstGEP1_32(B.getInt8Ty(), Packet, Field + Axis * Bytes);
    return B.CreateZExt(B.CreateLoad(B.getIntNTy(8 * Bytes), Address, true),
                        B.getInt32Ty());
  };
  Value *Block = Read(SizeField, 2), *One = B.getInt32(1);
  Value *Last = B.CreateSub(Read(GridField, 4), One);
  return {Block, B.CreateAdd(B.CreateUDiv(Last, Block), One)};
}

/// Null if the kernel has no such argument.
static Value *readArgument(IRBuilder<> &B, Function &Kernel,
                           const LaunchValue &V) {
  Type *T = typeOfArgument(Kernel, V);
  if (!T || (V.Bits ? !T->isIntegerTy(V.Bits) && !T->isIntegerTy(1)
                    : !T->isPointerTy()))
    return nullptr;
  Value *Read = Kernel.getArg(V.Index);
  if (Read->getType()->isAggregateType())
    Read = B.CreateStore(Read, B.CreateAlloca(Read->getType()))
               ->getPointerOperand();
  if (isa<AllocaInst>(Read) ||
      Kernel.getArg(V.Index)->getPointeeInMemoryValueType())
    Read = B.CreateAlignedLoad(
        T, B.CreateConstGEP1_32(B.getInt8Ty(), Read, V.Offset), Align(1));
  return V.Bits ? B.CreateZExt(Read, B.getIntNTy(V.Bits))
                : B.CreateAnd(B.CreatePtrToInt(Read, B.getInt32Ty()),
                              PointerAlignment - 1);
}

bool subarch::hasLaunchCheck(const Function &Kernel) {
  return Kernel.hasFnAttribute(CheckedKey);
}

StringRef subarch::whyUncheckable(const Function &Kernel, const Arch &A) {
  if (A.traits().HasPTX)
    return "";
  if (Triple(Kernel.getParent()->getTargetTriple()).getOS() != Triple::AMDHSA)
    return "only amdhsa has a dispatch packet; remove 'check'";
  if (Kernel.hasFnAttribute(AppliedKey) && !hasLaunchCheck(Kernel) &&
      recordedFacts(Kernel).isBeyondSource() &&
      Kernel.hasMetadata("reqd_work_group_size"))
    return "an earlier run has made the runtime replace its block; give "
           "'check' to that run";
  return "";
}

void subarch::insertLaunchCheck(Function &Kernel, const Arch &A,
                                const LaunchFacts &Facts) {
  LaunchFacts Table;
  Table.Uniform = Facts.Uniform;
  Table.limitTo(A);
  ValueRanges Arguments = Facts.Arguments;
  std::string Checked =
      formatShape(Facts.Block) + ";" + formatShape(Facts.Grid) + ";" +
      Facts.Threads.str() +
      (Arguments.empty() ? "" : ";" + formatRanges(Arguments));
  if ((Facts.SizeFacts::key() == Table.SizeFacts::key() && Arguments.empty()) ||
      Kernel.getFnAttribute(CheckedKey).getValueAsString() == Checked)
    return;
  Kernel.addFnAttr(CheckedKey, Checked);
  // An earlier pipeline may have inferred these.
  Kernel.removeFnAttr(Attribute::Memory);
  Kernel.removeFnAttr(Attribute::WillReturn);
  Kernel.removeFnAttr(Attribute::NoSync);
  // Before gfx9, a trap needs the queue.
  for (StringRef Input : {"dispatch", "implicitarg", "queue"})
    Kernel.removeFnAttr(("amdgpu-no-" + Input + "-ptr").str());

  BasicBlock &Entry = Kernel.getEntryBlock();
  IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  Value *Broken = B.getFalse(), *Threads = B.getInt32(1);
  auto Require = [&](Value *Size, Interval Allowed) {
    Broken = B.CreateOr(B.CreateNot(createContains(B, Allowed, Size)), Broken);
  };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    AxisSizes Sizes = byVendor(A.Maker, readNVPTX, readAMDGPU)(B, Axis);
    Require(Sizes.Block, Facts.Block[Axis]);
    Require(Sizes.Grid, Facts.Grid[Axis]);
    Threads = B.CreateMul(Sizes.Block, Threads);
  }
  Require(Threads, Facts.Threads);
  for (const auto &[Argument, Range] : Arguments)
    if (Value *Read = readArgument(B, Kernel, Argument))
      Broken = B.CreateOr(B.CreateNot(createContains(B, Range, Read)), Broken);

  // Later allocas must stay in the entry block to remain static.
  Instruction *Rest = &*B.GetInsertPoint();
  for (Instruction &I :
       make_early_inc_range(make_range(Rest->getIterator(), Entry.end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slot->moveBefore(Entry, Entry.begin());
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(Broken, Rest->getIterator(), true));
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::trap, {});
}

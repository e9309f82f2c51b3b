//===- RegisterCaps.cpp - The registers that bounds imply -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RegisterCaps.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Facts/SourceMarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace subarch;

uint32_t subarch::wavesForBound(const Function &Kernel, const Arch &A) {
  auto Attribute = [&](StringRef Name) {
    return Kernel.getFnAttribute(Name).getValueAsString();
  };
  // The back end weighs each of these against the flat size.
  bool IsDeclared =
      any_of(std::array<StringRef, 4>{"amdgpu-num-vgpr", "amdgpu-num-sgpr",
                                      "amdgpu-waves-per-eu", DeclaredBoundMark},
             [&](StringRef Name) { return Kernel.hasFnAttribute(Name); });
  uint32_t Threads = A.MaxThreadsPerBlock;
  StringRef Flat = Attribute("amdgpu-flat-work-group-size");
  IsDeclared |= Flat != "1," + utostr(Threads) &&
                to_integer(Flat.split(',').second, Threads);
  unsigned WarpSize = warpSizeOf(Kernel, A);
  if (!IsDeclared || !WarpSize || !A.AMD.EUs)
    return 0;
  // All of a block's waves must fit together, on half the EUs in CU mode.
  bool IsHalf = A.supportsWarpSize(32) &&
                Attribute("target-features").contains("+cumode");
  return divideCeil(Threads, WarpSize * (A.AMD.EUs >> IsHalf));
}

/// A device function's use counts for every kernel.
static bool mayUse(const Function &Kernel, const Constant &C) {
  return any_of(C.users(), [&](const User *U) {
    if (auto *I = dyn_cast<Instruction>(U))
      return I->getFunction() == &Kernel ||
             I->getFunction()->getCallingConv() != CallingConv::AMDGPU_KERNEL;
    return isa<ConstantExpr>(U) && mayUse(Kernel, *cast<Constant>(U));
  });
}

bool subarch::fitsWaves(const Function &Kernel, uint32_t Threads,
                        uint32_t Waves) {
  constexpr unsigned LDS = 3;
  const Arch *A = archOf(Kernel, Vendor::AMD);
  unsigned WarpSize = A ? warpSizeOf(Kernel, *A) : 0;
  if (Waves <= 1 || !WarpSize || !A->AMD.EUs || !A->SharedPerSM)
    return true;
  uint64_t Bytes = 0;
  for (const GlobalVariable &G : Kernel.getParent()->globals())
    if (G.getAddressSpace() == LDS && mayUse(Kernel, G))
      Bytes += Kernel.getDataLayout().getTypeAllocSize(G.getValueType());
  return !Bytes || A->SharedPerSM / Bytes * divideCeil(Threads, WarpSize) >=
                       uint64_t(Waves) * A->AMD.EUs;
}

void subarch::adoptSourceMarks(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  auto *Entries =
      List ? dyn_cast<ConstantArray>(List->getInitializer()) : nullptr;
  if (!Entries)
    return;
  SmallVector<Constant *> Kept;
  SmallVector<Function *> Marked;
  for (Value *Entry : Entries->operands()) {
    auto &Fields = *cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Fields.getOperand(0)->stripPointerCasts());
    if (StringRef Text; F &&
                        getConstantStringInfo(Fields.getOperand(1), Text) &&
                        Text == DeclaredBoundMark)
      Marked.push_back(F);
    else
      Kept.push_back(&Fields);
  }
  if (Marked.empty())
    return;
  if (!Kept.empty()) {
    Constant *Rest = ConstantArray::get(
        ArrayType::get(Kept.front()->getType(), Kept.size()), Kept);
    auto *Shorter = new GlobalVariable(
        M, Rest->getType(), false, List->getLinkage(), Rest, "", nullptr,
        List->getThreadLocalMode(), List->getAddressSpace());
    Shorter->copyAttributesFrom(List);
    Shorter->takeName(List);
  }
  List->eraseFromParent();
  for (Function *F : Marked) {
    F->addFnAttr(DeclaredBoundMark);
    F->removeDeadConstantUsers();
  }
}

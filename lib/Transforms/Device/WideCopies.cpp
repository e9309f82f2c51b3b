//===- WideCopies.cpp - Keeps 16-byte copies whole ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WideCopies.h"
#include "Costs.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace subarch;

static constexpr uint64_t WideBytes = 16;

void subarch::widenCopies(Function &F) {
  // All of it is in registers at once.
  constexpr uint64_t MaxBytes = 64;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Copy = dyn_cast<MemTransferInst>(&I);
    auto *Length = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
    // The back end does better with a local or a parameter if it sees the copy.
    if (!Length || Copy->isVolatile() || Length->getValue().ugt(MaxBytes) ||
        Length->getZExtValue() % WideBytes || isPrivate(Copy->getRawSource()) ||
        isPrivate(Copy->getRawDest()))
      continue;
    // A shared tile of floats is less aligned. That side stays in pieces.
    Align From =
              commonAlignment(Copy->getSourceAlign().valueOrOne(), WideBytes),
          To = commonAlignment(Copy->getDestAlign().valueOrOne(), WideBytes);
    if (std::max(From, To) < WideBytes || std::min(From, To) < 4)
      continue;
    IRBuilder<> B(Copy);
    Type *Piece = FixedVectorType::get(B.getInt32Ty(), WideBytes / 4);
    auto At = [&](Value *Start, uint64_t Index) {
      return Index ? B.CreateConstInBoundsGEP1_64(Piece, Start, Index) : Start;
    };
    // The two places may overlap, so the loads come first.
    SmallVector<Value *> Pieces;
    for (uint64_t Index : seq(Length->getZExtValue() / WideBytes))
      Pieces.push_back(
          B.CreateAlignedLoad(Piece, At(Copy->getRawSource(), Index), From));
    for (auto [Index, Loaded] : enumerate(Pieces))
      B.CreateAlignedStore(Loaded, At(Copy->getRawDest(), Index), To);
    Copy->eraseFromParent();
  }
}

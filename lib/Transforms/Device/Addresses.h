//===- Addresses.h - Makes accesses to memory cheaper -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_ADDRESSES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_ADDRESSES_H

#include "Analysis/Device/Formulas.h"
#include "subarch/Compat.h"

namespace subarch {

/// An address as a base, a sum of scaled indices, and a constant.
struct SplitAddress {
  SplitAddress(llvm::Value *Address, const llvm::DataLayout &Layout);

  /// The sum of the scaled indices, or an unknown polynomial.
  Polynomial offset(Formulas &Launch) const;

  llvm::Value *Base;
  compat::VariableOffsets Indices;
  llvm::APInt Fixed{64, 0};
};

/// Assumes that a pointer argument is aligned, if accesses could then merge.
void assumeAlignment(llvm::Function &Kernel, Formulas &Launch);

/// Addresses memory by an argument and a 32-bit offset, where that fits.
void narrowOffsets(llvm::Function &Kernel, Formulas &Launch);

/// Once an index such as blockIdx.x * 16 + threadIdx.x + 1 cannot wrap, the
/// back end takes the 1 out, and sums each address from its parts in 64 bits.
/// This makes it forget that again.
void keepIndicesWhole(llvm::Function &Kernel, Vendor V);

/// An index that is known not to be negative has been zero-extended, after
/// which the back end no longer sees that A[I - 1] lies next to A[I]. This
/// undoes that.
void signExtendIndices(llvm::Function &Kernel);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_ADDRESSES_H

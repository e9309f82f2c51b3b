//===- Divisions.h - Division by what the launch fixes ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_DIVISIONS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_DIVISIONS_H

#include "Analysis/Device/Formulas.h"
#include "subarch/Model/Plan.h"

namespace llvm {
class LazyValueInfo;
} // namespace llvm

namespace subarch {

/// The divisions and remainders of a copy whose divisors the host can compute.
class Divisions {
public:
  /// Assumes that each of those divisors is positive.
  Divisions(llvm::Function &Copy, llvm::LazyValueInfo &Ranges,
            Formulas &Launch);

  /// Moves the copy's body and name to a function that has two more parameters
  /// for each divisor, and multiplies there. The old one is left to be erased.
  llvm::Function &rewrite();

  /// Sorted, so that targets which divide alike agree.
  std::vector<Divisor> Divisors;

private:
  llvm::Function &Copy;
  llvm::MapVector<llvm::Instruction *, Divisor> Found;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_DIVISIONS_H

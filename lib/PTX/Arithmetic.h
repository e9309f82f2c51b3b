//===- Arithmetic.h - PTX's integer instructions ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_PTX_ARITHMETIC_H
#define SUBARCH_LIB_PTX_ARITHMETIC_H

#include "subarch/PTX/Module.h"
#include "llvm/ADT/APInt.h"

namespace subarch::ptx {

/// The type that a suffix such as "s32" names.
struct IntegerType {
  unsigned Bits;
  bool IsSigned;

  static std::optional<IntegerType> named(llvm::StringRef Suffix);
  /// \p N in \p Width bits, where it is a number of this type.
  llvm::APInt widen(const llvm::APInt &N, unsigned Width) const {
    return IsSigned ? N.sextOrTrunc(Width) : N.zextOrTrunc(Width);
  }
};

/// Whether PTX defines every division by \p Divisor.
bool isSafeDivisor(const Instruction &Division, uint64_t Divisor);

/// Instructions that give exactly what \p Division does with a safe \p Divisor.
/// ptxas would divide at length, even by a literal.
std::string divideByConstant(const Instruction &Division, uint64_t Divisor);

/// What \p I puts in its register, given its sources; nothing unless PTX
/// defines that exactly.
std::optional<uint64_t> evaluate(const Instruction &I,
                                 llvm::ArrayRef<uint64_t> Sources);

/// The width of one of nvcc's own registers, or 0.
unsigned widthByName(llvm::StringRef Register);

} // namespace subarch::ptx

#endif // SUBARCH_LIB_PTX_ARITHMETIC_H

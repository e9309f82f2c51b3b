//===- LinearAddress.h - An address as a sum --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_LINEARADDRESS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_LINEARADDRESS_H

#include "llvm/Analysis/LoopInfo.h"
#include <map>

namespace subarch {

/// The low 32 bits of an address, as a constant plus multiples of values. They
/// do not depend on how an index is extended, or on whether it wraps.
struct LinearAddress {
  LinearAddress(const llvm::Value &Pointer, const llvm::DataLayout &Layout,
                const llvm::LoopInfo &Loops);

  /// A loop's header stands for the number of its rounds so far.
  std::map<const llvm::Value *, int32_t> Terms;
  int32_t Constant = 0;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_LINEARADDRESS_H

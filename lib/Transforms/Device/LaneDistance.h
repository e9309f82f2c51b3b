//===- LaneDistance.h - Can two lanes touch one place? ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_LANEDISTANCE_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_LANEDISTANCE_H

#include "LinearAddress.h"
#include "subarch/Analysis/Device/LaunchReads.h"

namespace subarch {

/// The bytes that an access touches.
struct Span {
  const LinearAddress &Start;
  int64_t Size;
};

/// Compares the addresses that the lanes of one warp compute.
class LaneDistance {
public:
  LaneDistance(const llvm::Function &F, const Arch &A,
               const LaunchFacts &Facts);

  /// Whether \p First in one lane may overlap \p Second in any other. With \p
  /// Around, the second is in a later round of that loop.
  bool mayMeet(Span First, Span Second, const llvm::Loop *Around = nullptr);
  /// Whether each lane is sure to have other bytes.
  bool isOwn(Span Bytes);

private:
  bool isUniform(const llvm::Value &V, unsigned Depth = 8);
  int64_t spreadOf(const llvm::Value &V);
  std::optional<unsigned> threadAxisOf(const llvm::Value &V) const;

  const llvm::DataLayout &Layout;
  LaunchReadMatcher Matcher;
  bool IsKernel;
  /// By how much two lanes' thread ids may differ.
  Dim3 Spread;
  llvm::DenseMap<const llvm::Value *, bool> Uniform;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_LANEDISTANCE_H

//===- Recorder.h - What a profiling build calls ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_RUNTIME_RECORDER_H
#define SUBARCH_RUNTIME_RECORDER_H

#include <cstdint>

namespace subarch {

struct BlockSlots;

/// The compiler emits one for each stub; lib/Transforms/Record.cpp has its
/// type.
struct RecordedKernel {
  /// The members of the kernel's JSON object, but for "blocks".
  const char *Identity;
  /// The axes of the block and of the grid, and the stub's values.
  uint64_t FieldCount;
  /// These start as zeros.
  BlockSlots *Slots;
  RecordedKernel *Next;
  uint64_t Lock;
};

} // namespace subarch

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {
/// Lists a kernel, so that a profile tells unlaunched kernels from new ones.
[[gnu::visibility("hidden")]] void
__subarch_register(subarch::RecordedKernel *Kernel);
[[gnu::visibility("hidden")]] void
__subarch_record(subarch::RecordedKernel *Kernel, const int64_t *Fields);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

#endif // SUBARCH_RUNTIME_RECORDER_H

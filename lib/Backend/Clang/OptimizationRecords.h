//===- OptimizationRecords.h - Keeps every job's remarks --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_OPTIMIZATIONRECORDS_H
#define SUBARCH_LIB_BACKEND_CLANG_OPTIMIZATIONRECORDS_H

#include "JobEditor.h"
#include "Support/ScratchFile.h"
#include <list>

namespace subarch {

/// With -o, clang gives all of an input's jobs one record file, and the host's
/// would overwrite the devices'.
class OptimizationRecords {
public:
  void separate(JobEditor Device, const JobEditor &Host);
  /// Call this once the jobs have succeeded.
  llvm::Error merge() const;

private:
  struct Part {
    ScratchFile File;
    std::string Whole;
  };
  std::list<Part> Parts;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_OPTIMIZATIONRECORDS_H

//===- KernelReader.h - From device IR to a record --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_KERNELREADER_H
#define SUBARCH_ANALYSIS_DEVICE_KERNELREADER_H

#include "subarch/Analysis/Device/DeviceEffects.h"
#include "subarch/Analysis/Device/LaunchReads.h"

namespace subarch {

/// Reads a device module as the front end wrote it.
class KernelReader {
public:
  KernelReader(llvm::Module &M, Vendor V, bool IsRelocatable)
      : Code(M, IsRelocatable), Matcher(M, V) {}

  /// Fills in what the code of \p Kernel shows.
  void read(const llvm::Function &Kernel, DeviceKernel &Record);

private:
  struct Body {
    std::vector<LaunchRead> Reads;
    std::vector<const llvm::Function *> Callees;
    bool HasLargePrivateArray = false;
    bool HasLoop = false;
  };
  const Body &bodyOf(const llvm::Function &F);

  DeviceEffects Code;
  LaunchReadMatcher Matcher;
  llvm::DenseMap<const llvm::Function *, Body> Bodies;
};

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_KERNELREADER_H

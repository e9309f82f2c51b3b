//===- FileMatch.h - Whether a file's kernels run ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_BINARY_FILEMATCH_H
#define SUBARCH_BINARY_FILEMATCH_H

#include "subarch/Arch/Compatibility.h"
#include "subarch/Binary/Images.h"

namespace subarch {

/// The verdict is the worst among the file's own kernels.
struct FileMatch : Match {
  /// The name of the image, which may be no target; or "".
  std::string ImageName;
  /// Of the file's own fat binaries, those with kernels and no image that fits.
  size_t Uncovered = 0;
  /// The symbols of those kernels, as far as they can be read.
  std::vector<std::string> Failing;
};

llvm::Expected<FileMatch> matchFile(const Target &Device,
                                    llvm::MemoryBuffer &File);

} // namespace subarch

#endif // SUBARCH_BINARY_FILEMATCH_H

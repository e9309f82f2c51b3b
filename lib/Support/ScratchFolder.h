//===- ScratchFolder.h - A private temporary folder -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SUPPORT_SCRATCHFOLDER_H
#define SUBARCH_LIB_SUPPORT_SCRATCHFOLDER_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include <sys/types.h>

namespace subarch {

/// The temporary folder of this process and of its jobs, removed however they
/// end. On a full disk, clang and lld leave files that nobody else knows of.
class ScratchFolder {
public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// Makes the folder and sets TMPDIR. Call it before any thread starts.
  llvm::Error enter();
  llvm::StringRef path() const { return Path; }
  /// Whether \p File lies in such a folder, of any process.
  static bool holds(llvm::StringRef File);

private:
  llvm::SmallString<128> Path, Outer;
  pid_t Janitor = -1;
};

} // namespace subarch

#endif // SUBARCH_LIB_SUPPORT_SCRATCHFOLDER_H

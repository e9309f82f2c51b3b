//===- ScratchFile.h - A temporary file -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SUPPORT_SCRATCHFILE_H
#define SUBARCH_LIB_SUPPORT_SCRATCHFILE_H

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

namespace subarch {

/// Removed with the object. If it cannot be made, the job that is to write it
/// says so.
class ScratchFile {
public:
  explicit ScratchFile(llvm::StringRef Ending = "") {
    if (!llvm::sys::fs::createTemporaryFile("subarch", Ending, Path))
      Remover.setFile(Path);
  }

  llvm::StringRef path() const { return Path; }
  std::string read() const {
    auto File = llvm::MemoryBuffer::getFile(Path);
    return File ? (*File)->getBuffer().str() : "";
  }

private:
  llvm::SmallString<128> Path;
  llvm::FileRemover Remover;
};

} // namespace subarch

#endif // SUBARCH_LIB_SUPPORT_SCRATCHFILE_H

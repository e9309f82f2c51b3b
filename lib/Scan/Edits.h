//===- Edits.h - Writes bounds into sources ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_EDITS_H
#define SUBARCH_LIB_SCAN_EDITS_H

#include "subarch/Model/SourceRecord.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace subarch::scan {

/// Puts __launch_bounds__ before a kernel's name.
struct Edit {
  SourcePlace Place;
  uint32_t Offset;
  uint32_t Threads;
  /// That of the text in which Offset counts.
  std::string Hash;

  std::string text() const {
    return "__launch_bounds__(" + std::to_string(Threads) + ")";
  }
};

/// Changes no file unless all can be written, and all that were \p Read are as
/// they were.
llvm::Error applyEdits(llvm::ArrayRef<Edit> Edits,
                       llvm::ArrayRef<FileDigest> Read);

/// For patch -p1 or git apply, in the current folder.
llvm::Error printDiff(llvm::raw_ostream &OS, llvm::ArrayRef<Edit> Edits);

/// Makes \p View a tree of links to the whole file system, in which the edits
/// are made. nvcc has no other way to compile a file that is not on disk. A
/// relative #include stays in the view if it starts in one of \p Folders.
llvm::Error makeEditedView(llvm::StringRef View,
                           llvm::ArrayRef<std::string> Folders,
                           llvm::ArrayRef<Edit> Edits);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_EDITS_H

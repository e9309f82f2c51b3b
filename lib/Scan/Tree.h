//===- Tree.h - The files of a project --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_TREE_H
#define SUBARCH_LIB_SCAN_TREE_H

#include "Database.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch::scan {

/// Which files are the project's own.
class ProjectTree {
public:
  ProjectTree() = default;
  /// \p Database is the path of the file that has \p Commands.
  ProjectTree(llvm::StringRef Database,
              llvm::ArrayRef<CompileCommand> Commands);

  /// Why \p File is not the project's to edit, or "".
  std::string whyForeign(llvm::StringRef File) const;

  std::string Root;
  /// The folder that the build writes to, or "" if that has the sources too.
  std::string Build;
};

FileDigest digestOf(llvm::StringRef Path, llvm::StringRef Contents);
/// Of the file as it is now. One that cannot be read has an empty hash.
FileDigest digestOf(llvm::StringRef Path);

/// Fails if any of \p Files is no longer as it was read.
llvm::Error checkUnchanged(llvm::ArrayRef<FileDigest> Files);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_TREE_H

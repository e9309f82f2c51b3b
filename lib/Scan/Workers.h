//===- Workers.h - A process for each source --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each command has a working folder of its own, a parse keeps its memory until
// its process ends, and a crash must cost only one source.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_WORKERS_H
#define SUBARCH_LIB_SCAN_WORKERS_H

#include "subarch/Model/SourceRecord.h"

namespace subarch::scan {

class Workers {
public:
  /// \p Folder is for their files.
  Workers(llvm::StringRef Folder, unsigned Jobs) : Folder(Folder), Jobs(Jobs) {}

  /// Runs in the worker, and gets an empty folder of its own.
  using Work =
      llvm::function_ref<llvm::Error(size_t, llvm::StringRef, SourceRecord &)>;

  /// Each worker changes one record. An error or a crash is that record's
  /// Problem. \p Doing is for the line of progress.
  void run(llvm::StringRef Doing, llvm::ArrayRef<SourceRecord *> Records,
           Work Change) const;

private:
  std::string Folder;
  unsigned Jobs;
};

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_WORKERS_H

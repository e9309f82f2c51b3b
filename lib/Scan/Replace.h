//===- Replace.h - Changes users' files together ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_REPLACE_H
#define SUBARCH_LIB_SCAN_REPLACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace subarch::scan {

struct EditedFile {
  std::string Path, Old, New;
};

/// Replaces all of \p Files or none, and keeps each one's mode, owner, group
/// and extended attributes. \p LastCheck runs once all that is left is to
/// rename.
llvm::Error replaceFiles(llvm::ArrayRef<EditedFile> Files,
                         llvm::function_ref<llvm::Error()> LastCheck);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_REPLACE_H

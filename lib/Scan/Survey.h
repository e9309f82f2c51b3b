//===- Survey.h - What a worker does with one source ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_SURVEY_H
#define SUBARCH_LIB_SCAN_SURVEY_H

#include "Compiler.h"
#include "Tree.h"
#include "subarch/Model/SourceRecord.h"
#include "subarch/Scan/Scan.h"
#include "llvm/ADT/StringSet.h"

namespace subarch::scan {

struct Edit;

struct Survey {
  const CompileCommand &Command;
  const Options &Asked;
  const Installation &Tree;
  const ProjectTree &Own;
  /// An empty folder.
  llvm::StringRef Scratch;
  SourceRecord &Record;

  /// Reads a source's launches, and has its kernels compiled.
  llvm::Error readGPUSource() const;
  /// Reads only the calls of a source that has no GPU code.
  llvm::Error readCalls() const;
  /// Finds which of \p Kernels and \p Files a source with no GPU code uses, and
  /// which of their \p Identifiers it might in another configuration.
  llvm::Error readHostSource(const llvm::StringSet<> &Kernels,
                             const llvm::StringSet<> &Identifiers,
                             const llvm::StringSet<> &Files) const;
  /// Compiles the kernels again, from an edited view of the project's files.
  llvm::Error tryEdits(llvm::ArrayRef<Edit> Edits) const;
};

/// The identifiers in \p Text that \p Names has.
Words namesAmong(llvm::StringRef Text, const llvm::StringSet<> &Names);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_SURVEY_H

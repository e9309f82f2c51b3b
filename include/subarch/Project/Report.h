//===- Report.h - What Subarch does for each kernel -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_PROJECT_REPORT_H
#define SUBARCH_PROJECT_REPORT_H

#include "subarch/Project/Advice.h"

namespace subarch {

struct Report {
  enum Format {
    /// The kernels alone, as one command prints them.
    Kernels,
    Text,
    JSON,
    HTML
  };

  const Project &Whole;
  llvm::ArrayRef<Finding> Findings;
  /// The bounds that were compiled, and found to gain.
  llvm::ArrayRef<Advice> Tried;

  static Format formatOf(llvm::StringRef Path, Format Default);
  void print(llvm::raw_ostream &OS, Format F) const;
  llvm::json::Object toJSON() const;
};

/// Whether a report's path names a folder, which gets a file for each object.
bool isReportFolder(llvm::StringRef Path);

/// \p Object tells apart the compilations of one source.
llvm::Error addToReportFolder(llvm::StringRef Folder,
                              const SourceRecord &Record,
                              llvm::StringRef Object);
llvm::Expected<std::vector<SourceRecord>>
readReportFolder(llvm::StringRef Folder);

} // namespace subarch

#endif // SUBARCH_PROJECT_REPORT_H

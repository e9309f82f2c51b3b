//===- Report.h - What Subarch does for each kernel -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_REPORT_REPORT_H
#define SUBARCH_REPORT_REPORT_H

#include "subarch/Decide/Advice.h"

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

/// "FILE:LINE:COLUMN: KIND: TEXT", in colour on a terminal.
void printDiagnostic(llvm::raw_ostream &OS, const SourcePlace &Place,
                     llvm::StringRef Kind, const llvm::Twine &Text);

/// The file, line and column as members of an object.
llvm::json::Object asJSON(const SourcePlace &Place);
llvm::json::Value asJSON(const Finding &F);

/// Makes the places in \p Host absolute, and drops all but the launches' sizes.
void keepSizes(std::vector<KernelEntry> &Host);

/// Whether a report's path names a folder, which gets a file for each object.
bool isReportFolder(llvm::StringRef Path);

/// \p Object tells apart the compilations of one source.
llvm::Error addToReportFolder(llvm::StringRef Folder,
                              const SourceRecord &Record,
                              llvm::StringRef Object);
llvm::Expected<std::vector<SourceRecord>>
readReportFolder(llvm::StringRef Folder);

} // namespace subarch

#endif // SUBARCH_REPORT_REPORT_H

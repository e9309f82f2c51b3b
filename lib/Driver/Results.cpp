//===- Results.cpp - What follows a build ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Results.h"
#include "Support/ScratchFolder.h"
#include "subarch/Binary/FactsCheck.h"
#include "subarch/Report/Report.h"

using namespace llvm;
using namespace subarch;

/// A second build must replace the first one's report.
static std::string objectOf(StringRef Output) {
  std::string Path = canonicalPath(Output);
  return ScratchFolder::holds(Path) ? canonicalPath(".") : Path;
}

Error subarch::writeReport(const DriverOptions &Own, StringRef Output,
                           std::vector<SourceRecord> Records) {
  StringRef Path = *Own.Report;
  for (SourceRecord &Record : Records)
    keepSizes(Record.Host);
  if (isReportFolder(Path)) {
    // A source has a record for each vendor, or for each target's own output.
    StringMap<unsigned> Seen;
    for (const SourceRecord &Record : Records)
      if (Error E = addToReportFolder(
              Path, Record,
              objectOf(Output) + ":" + std::to_string(Seen[Record.Source]++)))
        return E;
    return Error::success();
  }
  Project Whole(Records, Own.WholeProgram);
  return writeFile(Path.empty() ? "-" : Path, [&](raw_ostream &OS) {
    Report{Whole, findFailingLaunches(Whole, isSilenced)}.print(
        OS, Report::formatOf(Path, Report::Kernels));
  });
}

void subarch::checkLinkedFacts(const DriverContext &Context,
                               StringRef Program) {
  if (!sys::fs::is_regular_file(Program))
    return;
  auto Messages = findUnmatchedFacts(Context.Line.Own.FactsFiles, Program);
  if (!Messages)
    return warn(Context,
                "the facts are not checked: " + toString(Messages.takeError()));
  for (const std::string &Message : *Messages)
    warn(Context, Message);
}

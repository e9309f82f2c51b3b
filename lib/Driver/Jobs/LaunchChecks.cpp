//===- LaunchChecks.cpp - Judges what the jobs have built -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchChecks.h"
#include "ScratchFolder.h"
#include "subarch/Project/Report.h"

using namespace llvm;
using namespace subarch;

static bool makesWarningsErrors(const CommandLine &Line) {
  for (const ClangArg &A : reverse(Line.Arguments))
    if (A.is(options::OPT_W_Joined) &&
        is_contained({"error", "no-error"}, A.Value))
      return A.Value == "error";
  return false;
}

bool subarch::warnOfFailingLaunches(const CommandLine &Line,
                                    const SourceRecord &Record) {
  if (Line.has(options::OPT_w) || any_of(Line.Arguments, [](const ClangArg &A) {
        return A.is(options::OPT_W_Joined) && A.Value == "no-everything";
      }))
    return true;
  bool IsError = makesWarningsErrors(Line), Passes = true;
  for (const Finding &F :
       findFailingLaunches(Project(Record, Line.Own.WholeProgram)))
    if (F.Failure.NeedsCode || Line.has(options::OPT_fsyntax_only)) {
      printDiagnostic(errs(), F.Place, IsError ? "error" : "warning",
                      F.Failure.message(F.Symbol));
      Passes = !IsError;
    }
  return Passes;
}

/// A second build must replace the first one's report.
static std::string objectOf(const CommandLine &Line) {
  const ClangArg *Output = Line.last({options::OPT_o});
  std::string Path = canonicalPath(Output ? Output->Value : ".");
  return ScratchFolder::holds(Path) ? canonicalPath(".") : Path;
}

Error subarch::writeReport(const CommandLine &Line,
                           std::vector<SourceRecord> Records) {
  StringRef Path = *Line.Own.Report;
  for (SourceRecord &Record : Records)
    keepSizes(Record.Host);
  if (isReportFolder(Path)) {
    // A source has a record for each vendor, or for each target's own output.
    StringMap<unsigned> Seen;
    for (const SourceRecord &Record : Records)
      if (Error E = addToReportFolder(
              Path, Record,
              objectOf(Line) + ":" + std::to_string(Seen[Record.Source]++)))
        return E;
    return Error::success();
  }
  Project Whole(Records, Line.Own.WholeProgram);
  return writeFile(Path.empty() ? "-" : Path, [&](raw_ostream &OS) {
    Report{Whole, findFailingLaunches(Whole)}.print(
        OS, Report::formatOf(Path, Report::Kernels));
  });
}

//===- Main.cpp - subarch scan and subarch report -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../subarch/Commands.h"
#include "../subarch/ProjectFlags.h"
#include "subarch/Arch/Names.h"
#include "subarch/Report/Report.h"
#include "subarch/Scan/Scan.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;

static Expected<Answer> runScan(const Arguments &Args) {
  scan::Options Asked;
  Asked.Database =
      Args.get("-p", sys::fs::exists("compile_commands.json") ? "." : "build");
  Asked.Filters = Args.Operands;
  Asked.Excluded = Args.getAll("--exclude");
  Asked.Format = Args.Format;
  Asked.Report = Args.get("--report");
  Asked.Facts = Args.get("--facts");
  Asked.Baseline = Args.get("--baseline");
  Asked.NewBaseline = Args.get("--write-baseline");
  Asked.FailsOnRisks = Args.has("--fail-on-risks");
  Asked.WantsZeroGrids = Args.has("--zero-grids");
  Asked.PrintsDiff = Args.has("--diff");
  Asked.Fixes = Args.has("--fix") || Asked.PrintsDiff;
  for (StringRef Flag : {"-p", "--report", "--facts", "--device", "--baseline",
                         "--write-baseline"})
    if (Args.has(Flag) && Args.get(Flag).empty())
      return createStringError(Flag + " needs a value");
  for (StringRef Word : Asked.Filters)
    if (Word.starts_with("-"))
      return createStringError("unknown option " + quote(Word) +
                               "; see 'subarch scan --help'");
  Asked.Jobs = hardware_concurrency().compute_thread_count();
  if (Args.has("-j") &&
      (!to_integer(Args.get("-j"), Asked.Jobs, 10) || !Asked.Jobs))
    return createStringError("-j takes a whole number from 1, not " +
                             quote(Args.get("-j")));
  for (StringRef Names : Args.getAll("--device")) {
    Expected<TargetList> Devices = parseTargets(Names);
    if (!Devices)
      return Devices.takeError();
    for (const Target &T : *Devices)
      Asked.Devices.add({T.Processor, T.SRAMECC, T.XNACK});
  }
  Expected<scan::Verdict> Verdict = scan::run(
      Asked, Installation(Args.Argv.front(), /*IsHelper=*/true), outs());
  if (!Verdict)
    return Verdict.takeError();
  return *Verdict == scan::Verdict::Clean      ? Yes
         : *Verdict == scan::Verdict::WillFail ? No
                                               : BadInput;
}

static Expected<Answer> runReport(const Arguments &Args) {
  if (Args.Operands.size() != 1)
    return createStringError(
        "give the folder that a build with --subarch-report=DIR/ has filled");
  auto Records = readReportFolder(Args.Operands.front());
  if (!Records)
    return Records.takeError();
  // Such as those with which CMake tries the compiler.
  erase_if(*Records, [](const SourceRecord &R) {
    return R.Host.empty() && R.Builds.empty();
  });
  // Nothing shows that the build was of the whole project.
  std::vector<Finding> Findings =
      findFailingLaunches(Project(*Records, /*IsWhole=*/false), isSilenced);
  Report{Project(*Records, /*IsWhole=*/true), Findings}.print(
      outs(), Report::formatOf("." + Args.Format, Report::Text));
  return Yes;
}

static Expected<Answer> run(ArrayRef<const char *> Words) {
  StringRef Name = Words.size() > 1 ? Words[1] : "";
  if (Name != "scan" && Name != "report")
    return createStringError("this program is run by 'subarch scan' and "
                             "'subarch report'; see 'subarch --help'");
  std::vector<Option> Flags = scanFlags();
  Flags.push_back({"--format", "FORMAT", ""});
  Expected<Arguments> Args = Arguments::parse(Words.drop_front(2), Flags);
  if (!Args)
    return Args.takeError();
  Args->Argv = Words;
  Args->Format = Args->get("--format", "text");
  Expected<Answer> Result = Name == "scan" ? runScan(*Args) : runReport(*Args);
  outs().flush();
  std::error_code Problem = outs().error();
  outs().clear_error();
  if (Result && Problem)
    return createStringError("cannot write the answer: " + Problem.message());
  return Result;
}

int main(int Argc, const char **Argv) {
  Expected<Answer> Result = run(ArrayRef(Argv, Argc));
  if (Result)
    return *Result;
  WithColor::error(errs(), "subarch") << toString(Result.takeError()) << '\n';
  return BadInput;
}

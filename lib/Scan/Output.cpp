//===- Output.cpp - Findings as text, JSON or SARIF -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Report/Report.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

bool scan::concerns(const Project &P, const Fix &F, const Finding &Found) {
  return Found.Failure.Kind == LaunchFailure::Registers &&
         any_of(F.Kernels, [&](size_t Index) {
           return any_of(P.kernels()[Index].Uses, [&](const KernelUse &Use) {
             return Use.Entry->Name == Found.Symbol &&
                    Use.Source->Source == Found.Source;
           });
         });
}

static auto written(const Results &R) {
  return make_filter_range(R.Fixes, [Fixes = R.Asked.Fixes](const Fix &F) {
    return Fixes && F.Refusal.empty();
  });
}

static auto unread(const Results &R) {
  return make_filter_range(R.Whole.sources(), [](const SourceRecord &Source) {
    return !Source.Problem.empty();
  });
}

static void printText(raw_ostream &OS, const Results &R) {
  // A template's instantiations often fail alike.
  for (ArrayRef<Finding> Rest = R.Findings; !Rest.empty();) {
    const Finding &F = Rest.front();
    size_t Alike = Rest.take_while([&](const Finding &Other) {
                         return Other.Place == F.Place &&
                                Other.SetAt == F.SetAt &&
                                Other.Failure.Cause == F.Failure.Cause &&
                                Other.IsFixed == F.IsFixed;
                       })
                       .size();
    Rest = Rest.drop_front(Alike);
    printDiagnostic(OS, F.Place, "warning", F.Failure.message(F.Symbol));
    if (F.SetAt.Line &&
        (F.SetAt.File != F.Place.File || F.SetAt.Line != F.Place.Line))
      printDiagnostic(OS, F.SetAt, "note", "the size is set here");
    if (Alike > 1)
      printDiagnostic(OS, F.Place, "note",
                      Twine(Alike - 1) + " more instantiations fail alike");
    for (const Fix &Refused : R.Fixes)
      if (R.Asked.Fixes && !Refused.Refusal.empty() &&
          concerns(R.Whole, Refused, F)) {
        printDiagnostic(OS, F.Place, "note",
                        "--fix writes no bound: " + Refused.Refusal);
        break;
      }
  }
  for (const Fix &F : R.Fixes)
    if (R.Asked.Fixes && F.IsWithheld)
      printDiagnostic(
          OS, F.Edits.front().Place, "note",
          "--fix writes no bound for '" +
              sourceName(R.Whole.kernels()[F.Kernels.front()].Entry->Name) +
              "': " + F.Refusal);
  for (const Fix &F : written(R))
    printDiagnostic(OS, F.Result.Place, "note",
                    formatv("{0} {1} on '{2}', which {3}",
                            R.Asked.PrintsDiff ? "would write" : "wrote",
                            F.Edits.front().text(), sourceName(F.Result.Symbol),
                            F.Result.Result.Text));
}

static json::Value asDocument(const Results &R) {
  json::Array Findings, Fixes, Unread;
  for (const Finding &F : R.Findings)
    Findings.push_back(asJSON(F));
  for (const Fix &F : written(R)) {
    json::Object Entry = asJSON(F.Result.Place);
    Entry["kernel"] = json::fixUTF8(sourceName(F.Result.Symbol));
    Entry["threads"] = F.Edits.front().Threads;
    Entry["gain"] = F.Result.Result.Text;
    Fixes.push_back(std::move(Entry));
  }
  for (const SourceRecord &Source : unread(R))
    Unread.push_back(json::Object{{"file", json::fixUTF8(Source.Source)},
                                  {"problem", json::fixUTF8(Source.Problem)}});
  return json::Object{{"version", 1},
                      {"findings", std::move(Findings)},
                      {"fixes", std::move(Fixes)},
                      {"unread", std::move(Unread)}};
}

void Results::print(raw_ostream &OS) const {
  if (Asked.Format == "text")
    return printText(OS, *this);
  OS << (Asked.Format == "json" ? asDocument(*this) : asSARIF()) << '\n';
}

static std::string counted(size_t N, StringRef One, StringRef Many) {
  return (Twine(N) + " " + (N == 1 ? One : Many)).str();
}

void Results::printSummary(raw_ostream &OS) const {
  auto Note = [&]() -> raw_ostream & { return WithColor::note(OS, "subarch"); };
  size_t Unread = 0;
  for (const SourceRecord &Source : unread(*this)) {
    WithColor::error(OS, "subarch")
        << Source.Source << " is not read: " << Source.Problem << '\n';
    ++Unread;
  }
  StringSet<> Said;
  for (const SourceRecord &Source : Whole.sources())
    if (Source.Open.Kind == Obstacle::NoOwnFigures &&
        Said.insert(Source.Open.Subject).second)
      Note() << Source.Open.cause() << "; so for " << Source.Source
             << " and its like, registers are not checked and no bound is "
                "written\n";
  for (const SourceRecord &Source : Whole.sources())
    if (Source.Open.Kind == Obstacle::OtherBranches && Source.Problem.empty())
      Note() << Source.Source
             << " parses only with clang's own macros, so nvcc may see other "
                "launches; no kernel is proved or given a bound\n";
  for (const SourceRecord &Source : Whole.sources())
    for (const std::string &Name : Source.UnknownTargets)
      if (Said.insert(Name).second)
        Note() << "the target '" << Name
               << "' is not known, and is not judged\n";

  auto IsUnmeasured = [](const ProjectKernel &K) {
    return K.Builds.empty() && K.maxThreads() && K.Source->Problem.empty();
  };
  if (const auto *First = find_if(Whole.kernels(), IsUnmeasured);
      First != Whole.kernels().end())
    Note() << "only sizes are checked for "
           << counted(count_if(Whole.kernels(), IsUnmeasured), "kernel",
                      "kernels")
           << " whose machine code was not found, such as '"
           << sourceName(First->Entry->Name) << "' in " << First->Source->Source
           << '\n';
  if (Unread && Asked.needsAllLaunches())
    Note() << "with a source unread, no kernel has all its launches in sight, "
              "so none is proved or given a bound\n";
  size_t Bounds = range_size(written(*this));
  if (Bounds)
    Note() << "a bound refuses larger blocks; callers outside this project "
              "are yours to rule out\n";
  OS << "subarch: " << counted(Whole.sources().size(), "source", "sources")
     << ", " << Unread << " not read, "
     << counted(count_if(Findings, std::mem_fn(&Finding::willFail)),
                "launch that will fail", "launches that will fail");
  if (size_t Risks = count_if(
          Findings, [](const Finding &F) { return F.Failure.isRisk(); }))
    OS << ", " << counted(Risks, "risk", "risks");
  if (Hidden)
    OS << ", " << Hidden << " in the baseline";
  if (Asked.Fixes)
    OS << ", " << counted(Bounds, "bound", "bounds")
       << (Asked.PrintsDiff ? " to write" : " written");
  OS << '\n';
}

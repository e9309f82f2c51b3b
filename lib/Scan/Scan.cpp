//===- Scan.cpp - Checks a project's launches -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Workers read each source into a record, and the records are joined. Bounds
// that might gain are then compiled, by workers again, and judged.
//
//===----------------------------------------------------------------------===//

#include "subarch/Scan/Scan.h"
#include "Baseline.h"
#include "Output.h"
#include "Support/ScratchFolder.h"
#include "Survey.h"
#include "Workers.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Report/Report.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

namespace {

class Scanner {
public:
  Scanner(const Options &Asked, const Installation &Tree, StringRef Scratch)
      : Asked(Asked), Tree(Tree), Pool(Scratch, Asked.Jobs) {}

  Error chooseSources();
  void readGPUSources();
  Error checkNames() const;
  void readHostSources();
  void readCallers();
  void tryFixes();
  Expected<Verdict> finish(raw_ostream &OS);

private:
  Error applyFilters();
  bool isChosen(StringRef Source) const { return !LeftOut.contains(Source); }
  bool hasReadAll() const {
    return all_of(Records, [](const auto &R) { return R.Problem.empty(); });
  }
  bool isWhole() const { return !SkipsSources && hasReadAll(); }
  std::vector<Fix> chosenFixes(const Project &P) const;

  const Options &Asked;
  const Installation &Tree;
  Workers Pool;
  ProjectTree Own;
  WrittenEntries Declared;
  Baseline Accepted;
  std::vector<Regex> Exclusions;
  /// All that a bound rests on.
  std::vector<FileDigest> Read;
  std::vector<CompileCommand> ForGPU, ForHost;
  /// By the filters. They are still read where every launch must be known.
  StringSet<> LeftOut;
  bool SkipsSources = false;
  /// One for each of ForGPU, and then for each of ForHost that matters.
  std::vector<SourceRecord> Records;
  std::vector<Fix> Fixes;
};

} // namespace

/// A filter is a file or a folder if there is one, and else a pattern.
static Expected<Regex> patternOf(StringRef Filter) {
  if (sys::fs::exists(Filter))
    return Regex("^" +
                 Regex::escape(StringRef(canonicalPath(Filter)).rtrim('/')) +
                 "(/|$)");
  Regex Pattern(Filter);
  if (std::string Problem; !Pattern.isValid(Problem))
    return createStringError(
        quote(Filter) +
        " is no file, folder or regular expression: " + Problem);
  return Pattern;
}

Error Scanner::applyFilters() {
  StringSet<> Named;
  for (auto [Filters, Matching] :
       {std::pair{&Asked.Filters, &Named}, {&Asked.Excluded, &LeftOut}})
    for (StringRef Filter : *Filters) {
      Expected<Regex> Pattern = patternOf(Filter);
      if (!Pattern)
        return Pattern.takeError();
      bool IsUsed = false;
      for (const CompileCommand &Command : ForGPU)
        if (Pattern->match(Command.Source)) {
          Matching->insert(Command.Source);
          IsUsed = true;
        }
      if (Matching == &LeftOut) {
        // It may be meant for headers, which checkNames() sees.
        IsUsed |= Asked.Fixes;
        Exclusions.push_back(std::move(*Pattern));
      }
      if (!IsUsed)
        return createStringError(
            quote(Filter) +
            " matches no CUDA or HIP source of the database, "
            "such as " +
            ForGPU.front().Source);
    }
  for (const CompileCommand &Command : ForGPU)
    if (!Asked.Filters.empty() && !Named.contains(Command.Source))
      LeftOut.insert(Command.Source);
  auto IsLeftOut = [&](const CompileCommand &C) { return !isChosen(C.Source); };
  if (all_of(ForGPU, IsLeftOut))
    return createStringError("--exclude leaves no source");
  SkipsSources = !LeftOut.empty() && !Asked.Fixes && Asked.Facts.empty();
  if (SkipsSources)
    erase_if(ForGPU, IsLeftOut);
  return Error::success();
}

Error Scanner::checkNames() const {
  for (StringRef Output : {Asked.Report, Asked.Facts, Asked.NewBaseline})
    if (std::string Path = canonicalPath(Output);
        any_of(Read, [&](const FileDigest &File) { return File.Path == Path; }))
      return createStringError(quote(Output) + " is a file of the project; "
                                               "give the output another name");
  for (auto [Filter, Pattern] : zip(Asked.Excluded, Exclusions))
    if (const Regex &Excluded = Pattern;
        Asked.Fixes && !sys::fs::exists(Filter) &&
        none_of(Read, [&](auto &File) { return Excluded.match(File.Path); }) &&
        none_of(ForGPU, [&](auto &C) { return Excluded.match(C.Source); }))
      return createStringError(
          quote(Filter) +
          " matches no source or header of the project, such as " +
          ForGPU.front().Source);
  return Error::success();
}

Error Scanner::chooseSources() {
  std::string Database = databaseFile(Asked.Database);
  Read.push_back(digestOf(canonicalPath(Database)));
  Expected<std::vector<CompileCommand>> Commands = readDatabase(Asked.Database);
  if (!Commands)
    return Commands.takeError();
  if (!Commands->empty())
    Own = ProjectTree(Database, *Commands);
  for (StringRef Output : {Asked.Report, Asked.Facts, Asked.NewBaseline}) {
    if (Output.empty() || isStream(Output))
      continue;
    std::string Path = canonicalPath(Output);
    if (Path == canonicalPath(Database) ||
        any_of(*Commands, [&](const auto &C) { return C.Source == Path; }))
      return createStringError(quote(Output) + " is a file of the project; "
                                               "give the output another name");
    if (sys::fs::is_directory(Path) ||
        !sys::fs::can_write(sys::path::parent_path(Path)))
      return createStringError("cannot write " + quote(Output) +
                               "; name a file in a folder that exists");
  }
  if (!Asked.Facts.empty() && !isStream(Asked.Facts) &&
      canonicalPath(Asked.Facts) == canonicalPath(Asked.Report))
    return createStringError(
        "--facts and --report name one file; give each its own");
  if (Error E = Declared.read(Asked.Facts))
    return E;

  if (!Asked.Baseline.empty())
    if (Error E = Baseline::read(Asked.Baseline).moveInto(Accepted))
      return E;

  std::string Here = canonicalPath(".");
  for (CompileCommand &Command : *Commands)
    if (Language Kind = languageOf(Command); Kind != Language::Other)
      (Kind == Language::GPU ? ForGPU : ForHost).push_back(std::move(Command));
  if (std::error_code EC = sys::fs::set_current_path(Here))
    return createFileError(Here, EC);
  if (ForGPU.empty())
    return createStringError(
        Database + " lists no CUDA or HIP source; configure the project with "
                   "its GPU code turned on, or name another build with -p");
  return applyFilters();
}

/// So that memory grows only with what other sources may need, or with
/// findings.
static void keepWhatMatters(SourceRecord &Record, const Options &Asked) {
  Record.Declarations.clear();
  Record.Folders.clear();
  Record.Files.clear();
  Project Alone(Record, /*IsWhole=*/true);
  StringSet<> Settled;
  for (const ProjectKernel &K : Alone.kernels())
    if (K.Entry->IsInternal && !K.Builds.empty())
      Settled.insert(K.Entry->Name);
  for (const Finding &F : findFailingLaunches(Alone, isSilenced, Asked.Devices))
    Settled.erase(F.Symbol);
  // A launch of constants has been judged, unless its kernel has opted in.
  SizeFlow &Flow = Record.Flow;
  erase_if(Flow.Launches, [&](const SizedLaunch &L) {
    return Flow.OptIns.empty() && Flow.Hazards.empty() &&
           all_of(L.Sizes, [](const SizeFormula &F) {
             return F.Kind == SizeFormula::Number ||
                    F.Kind == SizeFormula::Trusted;
           });
  });
  for (const SizedLaunch &L : Flow.Launches)
    Settled.erase(L.Kernel.Key);
  for (const SizedCall &Call : Flow.Calls)
    for (const SizeFormula &Argument : Call.Arguments)
      Settled.erase(Argument.Key);
  erase_if(Record.Host,
           [&](const KernelEntry &K) { return Settled.contains(K.Name); });
  erase_if(Record.Builds, [&](const KernelBuild &B) {
    return Settled.contains(B.Summary.Name);
  });
}

void Scanner::readGPUSources() {
  for (const CompileCommand &Command : ForGPU)
    Records.push_back({Command.Source});
  Pool.run("reading", to_vector(make_pointer_range(Records)),
           [&](size_t Index, StringRef Folder, SourceRecord &Record) {
             Error E = Survey{ForGPU[Index], Asked, Tree, Own, Folder, Record}
                           .readGPUSource();
             if (!Asked.needsAllLaunches())
               keepWhatMatters(Record, Asked);
             return E;
           });
  for (const SourceRecord &Record : Records)
    append_range(Read, Record.Files);
}

std::vector<Fix> Scanner::chosenFixes(const Project &P) const {
  if (!Asked.triesBounds())
    return {};
  std::vector<Fix> Chosen = proposeFixes(P);
  erase_if(Chosen, [&](const Fix &F) {
    return none_of(F.Kernels, [&](size_t K) {
      return isChosen(P.kernels()[K].Source->Source);
    });
  });
  for (Fix &F : Chosen)
    for (const Edit &E : F.Edits) {
      F.withhold(Own.whyForeign(E.Place.File));
      if (any_of(Exclusions, [&](auto &R) { return R.match(E.Place.File); }))
        F.withhold("--exclude names its file");
    }
  return Chosen;
}

/// Plain C++ can launch a kernel, or raise its limit, by its address. It is
/// compiled only if a claim rests on its doing neither.
void Scanner::readHostSources() {
  Project P(Records, isWhole());
  Fixes = chosenFixes(P);
  if (ForHost.empty() || !isWhole() ||
      (Asked.Facts.empty() &&
       all_of(Fixes, [](const Fix &F) { return !F.Refusal.empty(); }) &&
       findFailingLaunches(P, isSilenced).size() ==
           findFailingLaunches(Project(Records, /*IsWhole=*/false), isSilenced)
               .size()))
    return;
  StringSet<> Kernels, Files;
  for (const Fix &F : Fixes)
    for (const Edit &E : F.Edits)
      Files.insert(E.Place.File);
  StringSet<> Identifiers;
  for (const SourceRecord &Source : Records)
    for (const KernelDeclaration &D : Source.Declarations)
      Identifiers.insert(D.Name);
  for (const ProjectKernel &K : P.kernels())
    if (!K.Entry->IsInternal)
      Kernels.insert(K.Entry->Name);
  std::vector<SourceRecord> Others;
  Others.reserve(ForHost.size());
  for (const CompileCommand &Command : ForHost)
    Others.push_back({Command.Source});
  Pool.run("reading", to_vector(make_pointer_range(Others)),
           [&](size_t Index, StringRef Folder, SourceRecord &Record) {
             return Survey{ForHost[Index], Asked, Tree, Own, Folder, Record}
                 .readHostSource(Kernels, Identifiers, Files);
           });
  for (const SourceRecord &Other : Others)
    append_range(Read, Other.Files);
  copy_if(Others, std::back_inserter(Records), [](const SourceRecord &Other) {
    return !Other.Named.empty() || !Other.Includes.empty() ||
           !Other.Skipped.empty() || !Other.GraphEdit.empty() ||
           !Other.Problem.empty();
  });
}

/// A launcher's callers may be plain C or C++. Only the sources that name one
/// whose parameter would fail are parsed.
void Scanner::readCallers() {
  StringSet<> Launchers;
  for (const SourceRecord &Source : Records)
    for (const SizedLaunch &L : Source.Flow.Launches)
      if (any_of(drop_begin(L.Sizes), [](const SizeFormula &F) {
            return F.has(SizeFormula::Parameter);
          }))
        Launchers.insert(L.Function);
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const SourceRecord &Source : Records)
      for (const SizedCall &Call : Source.Flow.Calls)
        if (Launchers.contains(Call.Callee) &&
            any_of(Call.Arguments, [](const SizeFormula &F) {
              return F.has(SizeFormula::Parameter);
            }))
          Grew |= Launchers.insert(Call.Function).second;
  StringSet<> Names;
  for (StringRef Symbol : Launchers.keys())
    if (std::string Name = sourceName(Symbol); !Symbol.contains(' ')) {
      StringRef Plain = StringRef(Name).split('<').first;
      Names.insert(Plain.substr(Plain.rfind(':') + 1));
    }

  std::vector<const CompileCommand *> Chosen;
  std::vector<SourceRecord> Others;
  for (const CompileCommand &Command : ForHost)
    if (auto File = expectedToOptional(readInputFile(Command.Source));
        File && !namesAmong((*File)->getBuffer(), Names).empty()) {
      Chosen.push_back(&Command);
      Others.push_back({Command.Source});
    }
  Pool.run("reading", to_vector(make_pointer_range(Others)),
           [&](size_t Index, StringRef Folder, SourceRecord &Record) {
             return Survey{*Chosen[Index], Asked, Tree, Own, Folder, Record}
                 .readCalls();
           });
  // Where one cannot be parsed, the launcher's parameters just stay inputs.
  for (SourceRecord &Other : Others)
    append_range(Records.front().Flow.Calls, Other.Flow.Calls);
}

void Scanner::tryFixes() {
  std::map<size_t, std::map<SourcePlace, Edit>> BySource;
  Project Before(Records, isWhole());
  Fixes = chosenFixes(Before);
  for (const Fix &F : Fixes)
    for (size_t K :
         F.Refusal.empty() ? ArrayRef(F.Kernels) : ArrayRef<size_t>())
      for (const Edit &E : F.Edits)
        BySource[Before.kernels()[K].Source - Records.data()].emplace(E.Place,
                                                                      E);

  SmallVector<size_t> Sources =
      to_vector_of<size_t>(make_first_range(BySource));
  SmallVector<SourceRecord *> Tried;
  for (size_t Source : Sources)
    Tried.push_back(&Records[Source]);
  Pool.run("trying bounds in", Tried,
           [&](size_t Index, StringRef Folder, SourceRecord &Record) {
             size_t Source = Sources[Index];
             return Survey{ForGPU[Source], Asked, Tree, Own, Folder, Record}
                 .tryEdits(
                     to_vector_of<Edit>(make_second_range(BySource[Source])));
           });
}

Expected<Verdict> Scanner::finish(raw_ostream &OS) {
  Project P(Records, isWhole());
  std::vector<Finding> Findings =
      findFailingLaunches(P, isSilenced, Asked.Devices);
  append_range(Findings, findFailingSizes(P, Findings, isSilenced,
                                          Asked.Devices, Asked.WantsZeroGrids));
  erase_if(Findings, [&](const Finding &F) { return !isChosen(F.Source); });
  std::vector<Edit> Edits;
  std::vector<Advice> Tried;
  bool Writes = Asked.Fixes && !Asked.PrintsDiff;
  for (Fix &F : Fixes) {
    if (F.Refusal.empty())
      judgeFix(P, F);
    if (!F.Refusal.empty())
      continue;
    append_range(Edits, F.Edits);
    Tried.push_back(F.Result);
    if (!Writes)
      continue;
    Tried.back().Action += " (done by --fix)";
    for (Finding &Found : Findings)
      Found.IsFixed |= concerns(P, F, Found);
  }

  if (Asked.Fixes) {
    if (Error E = checkUnchanged(Read))
      return E;
    if (Error E = Writes ? applyEdits(Edits, Read) : printDiff(OS, Edits))
      return E;
  }
  // It would lose the lines of the sources that were not read.
  if (!Asked.NewBaseline.empty() && !hasReadAll()) {
    WithColor::note(errs(), "subarch")
        << "no baseline is written, since a source was not read; mend it, or "
           "leave it out with --exclude\n";
  } else if (!Asked.NewBaseline.empty()) {
    if (Error E = writeBaseline(Asked.NewBaseline, Findings))
      return E;
    if (Error E = Baseline::read(Asked.NewBaseline).moveInto(Accepted))
      return E;
  }
  size_t Hidden = Accepted.hide(Findings);
  Results All{Asked, P, Findings, Fixes, Hidden};
  // A diff must be all that is printed there.
  All.print(Asked.PrintsDiff ? errs() : OS);
  OS.flush();
  All.printSummary(errs());
  // These come last, so that they tell only of what has happened.
  if (!Asked.Report.empty())
    if (Error E = writeFile(Asked.Report, [&](raw_ostream &File) {
          Report{P, Findings, Tried}.print(
              File, Report::formatOf(Asked.Report, Report::Text));
        }))
      return E;
  if (!Asked.Facts.empty()) {
    // The file may have been saved since the scan began.
    if (Error E = Declared.read(Asked.Facts))
      return E;
    if (Error E = P.facts().write(Asked.Facts, Declared))
      return E;
  }
  if (any_of(Findings, [&](const Finding &F) {
        return F.willFail() || (Asked.FailsOnRisks && !F.IsFixed);
      }))
    return Verdict::WillFail;
  return hasReadAll() ? Verdict::Clean : Verdict::Incomplete;
}

Expected<Verdict> scan::run(const Options &Asked, const Installation &Tree,
                            raw_ostream &OS) {
  ScratchFolder Scratch;
  if (Error E = Scratch.enter())
    return E;
  Scanner Scan(Asked, Tree, Scratch.path());
  if (Error E = Scan.chooseSources())
    return E;
  Scan.readGPUSources();
  Scan.readHostSources();
  Scan.readCallers();
  if (Error E = Scan.checkNames())
    return E;
  Scan.tryFixes();
  return Scan.finish(OS);
}

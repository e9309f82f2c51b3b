//===- Survey.cpp - What a worker does with one source --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Survey.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/Clang/RunStep.h"
#include "Edits.h"
#include "HostParse.h"
#include "Support/Redirection.h"
#include "Support/ScratchFile.h"
#include "Support/ScratchFolder.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "subarch/Arch/Compatibility.h"
#include "subarch/Binary/Resources.h"
#include "subarch/Decide/Project.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

static Error firstError(StringRef Program, StringRef Log) {
  SmallVector<StringRef> Lines(split(Log.trim(), '\n'));
  auto *First = find_if(Lines, [](StringRef Line) {
    return Line.contains("error") || Line.contains("fatal");
  });
  return createStringError(sys::path::filename(Program) +
                           " cannot compile it: " +
                           (First != Lines.end() ? *First
                            : Lines.empty()      ? ""
                                                 : Lines.back()));
}

/// Returns what the command printed, or fails with its first error.
static Expected<std::string> compile(Expected<Words> Command) {
  if (!Command)
    return Command.takeError();
  ScratchFile Log;
  Expected<int> Status = runProgram(*Command, {"", Log.path(), Log.path()});
  if (!Status)
    return Status.takeError();
  if (*Status)
    return firstError(Command->front(), Log.read());
  return Log.read();
}

namespace {

/// Fills in a record's builds. A target's name there may be that of a device,
/// which runs the image of another.
class Measurer {
public:
  Measurer(const Survey &S, const Compiler &C) : S(S), C(C) {}

  /// Builds by the project's compiler, for the builds' \p Field.
  Error withOwn(const Target &Device, PathMap Map,
                std::optional<Resources> KernelBuild::*Field);
  /// Builds by Subarch's driver, with and without its passes.
  Error withSubarch(const Target &Device);

private:
  Target imageFor(const Target &Device) const;
  KernelBuild &buildOf(StringRef Symbol, const Target &Device);
  Expected<std::vector<KernelBuild>> runSubarch(const Target &Device,
                                                PathMap Map);

  const Survey &S;
  const Compiler &C;
};

} // namespace

/// PTX is judged as it is assembled for its own architecture.
Target Measurer::imageFor(const Target &Device) const {
  auto Same =
      find_if(C.Targets, [&](const Target &T) { return T.sameID(Device); });
  Target Image = Same != C.Targets.end()
                     ? *Same
                     : matchImages(Device, C.Targets).Image.value_or(Device);
  Image.Code = true;
  Image.PTX = false;
  return Image;
}

KernelBuild &Measurer::buildOf(StringRef Symbol, const Target &Device) {
  std::vector<KernelBuild> &Builds = S.Record.Builds;
  std::string Name = Device.name();
  auto Found = find_if(Builds, [&](const KernelBuild &B) {
    return withoutFileHash(B.Summary.Name) == withoutFileHash(Symbol) &&
           B.Target == Name;
  });
  return Found != Builds.end()
             ? *Found
             : Builds.emplace_back(KernelBuild{Name, {Symbol.str()}});
}

/// The compilers mangle some signatures differently, and few names.
static std::array<std::string, 2> keysOf(StringRef Symbol) {
  // CUB's and Thrust's namespaces list the command's targets.
  static const Regex Targets("_SM(_[0-9]+)+");
  std::array Keys = {"(" + portableName(Symbol), sourceName(Symbol)};
  for (std::string &Key : Keys)
    while (Targets.match(Key))
      Key = Targets.sub("", Key);
  return Keys;
}

/// The builds in the record that \p Command leaves, under clang's symbols.
static Expected<std::vector<KernelBuild>>
buildsBy(const Words &Command, StringRef Folder, ArrayRef<KernelEntry> Host) {
  if (Error E = compile(Command).takeError())
    return E;
  Expected<std::vector<SourceRecord>> Records = readReportFolder(Folder);
  if (!Records)
    return Records.takeError();
  StringMap<StringRef> Symbols;
  for (const KernelEntry &Entry : Host)
    Symbols[keysOf(Entry.Name).front()] = Entry.Name;
  for (KernelBuild &Build : Records->front().Builds)
    for (std::string *Name : {&Build.Summary.Name, &Build.Summary.Original})
      if (StringRef Ours = Symbols.lookup(keysOf(*Name).front()); !Ours.empty())
        *Name = Ours;
  return std::move(Records->front().Builds);
}

Expected<std::vector<KernelBuild>> Measurer::runSubarch(const Target &Device,
                                                        PathMap Map) {
  std::string Folder = (S.Scratch + "/record").str();
  if (std::error_code EC = sys::fs::create_directory(Folder))
    return createFileError(Folder, EC);
  Expected<Words> Wrapped = C.forRecord(imageFor(Device), Folder);
  if (!Wrapped)
    return Wrapped.takeError();
  if (!Wrapped->empty())
    return buildsBy(*Wrapped, Folder, S.Record.Host);

  TargetList One;
  One.add(imageFor(Device));
  Words Given = C.forSubarch(One, Map);
  append_range(Given, Words{"-w", "-c", "-o", (S.Scratch + "/object").str()});
  Expected<DriverContext> Context = contextFor(Given, S.Tree);
  if (!Context)
    return Context.takeError();
  // The stock figures serve a report, and a compiler that gives none.
  bool WantsStock = !S.Asked.Report.empty() || !C.IsSubarch;
  if (WantsStock)
    Context->Line.Own.Report = "";
  ScratchFolder Temporary;
  if (Error E = Temporary.enter())
    return E;
  ScratchFile Log;
  Redirection Messages(STDERR_FILENO, Log.path().str());
  auto Records = recordsOf(*Context, {CompileGoal::Record, WantsStock});
  if (!Records)
    return Records.takeError();
  if (Records->empty())
    return firstError("subarch-clang++", Log.read());
  return std::move(Records->front().Builds);
}

Error Measurer::withSubarch(const Target &Device) {
  Expected<std::vector<KernelBuild>> Builds = runSubarch(Device, samePath);
  if (!Builds)
    return Builds.takeError();
  for (KernelBuild &New : *Builds) {
    KernelBuild &Build = buildOf(New.Summary.Name, Device);
    if (!C.IsSubarch)
      New.Own = Build.Own;
    New.Target = Build.Target;
    Build = std::move(New);
  }
  return Error::success();
}

/// Libraries of the toolkit's own need few registers.
static bool isOfRuntime(StringRef Symbol) {
  return Symbol.starts_with("__") ||
         is_contained({"", "free", "malloc", "vprintf"}, Symbol);
}

Error Measurer::withOwn(const Target &Device, PathMap Map,
                        std::optional<Resources> KernelBuild::*Field) {
  if (C.IsSubarch) {
    Expected<std::vector<KernelBuild>> Builds = runSubarch(Device, Map);
    if (!Builds)
      return Builds.takeError();
    for (const KernelBuild &New : *Builds)
      buildOf(New.Summary.Name, Device).*Field = New.Own;
    return Error::success();
  }
  Target Image = imageFor(Device);
  std::string Path = (S.Scratch + "/image").str();
  Expected<std::string> Log = compile(C.forImage(Image, Path, Map));
  if (!Log)
    return Log.takeError();
  auto File = readInputFile(Path);
  if (!File)
    return File.takeError();
  Expected<ResourceMap> Kernels = readResources(**File, *Image.Processor, *Log);
  if (!Kernels)
    return createStringError(
        "what " + C.Name +
        " makes of it cannot be read: " + toString(Kernels.takeError()));

  StringMap<std::vector<const Resources *>> ByName;
  for (const auto &[Symbol, R] : *Kernels)
    for (const std::string &Name : keysOf(Symbol))
      ByName[Name].push_back(&R);
  for (const KernelEntry &Entry : S.Record.Host)
    for (const std::string &Name : keysOf(Entry.Name))
      if (auto Found = ByName.find(Name); Entry.IsDefined &&
                                          Found != ByName.end() &&
                                          Found->second.size() == 1) {
        buildOf(Entry.Name, Device).*Field = *Found->second.front();
        break;
      }

  std::vector<std::string> Lacking =
      expectedToOptional(readUndefinedSymbols(**File)).value_or(Words());
  if (auto Edit = find_if(Lacking, mayEditGraph); Edit != Lacking.end())
    S.Record.GraphEdit = *Edit;
  S.Record.CallsOtherFiles |=
      !all_of(Lacking, isOfRuntime) ||
      (C.IsRelocatable && !all_of(readCallees(**File), isOfRuntime));
  for (std::string &Symbol : readAddressesTaken(**File))
    if ((Kernels->count(Symbol) || is_contained(Lacking, Symbol)) &&
        !is_contained(S.Record.Named, Symbol))
      S.Record.Named.push_back(std::move(Symbol));
  return Error::success();
}

/// Whether another target might refuse a launch that this one accepts.
static bool isNearLimit(const SourceRecord &Record) {
  Project Alone(Record, /*IsWhole=*/false);
  for (const ProjectKernel &K : Alone.kernels())
    for (const KernelBuild *Build : K.Builds) {
      const Arch &A = Build->processor();
      if (!Build->Own || Build->Own->MaxThreads || !A.traits().HasPTX)
        continue;
      uint32_t Threads = K.Entry->Launches.empty() ? A.MaxThreadsPerBlock : 1;
      for (const LaunchSite &Site : K.Entry->Launches)
        Threads = std::max(Threads, Site.facts().Threads.Min);
      Resources More = *Build->Own;
      More.Registers =
          std::min(More.Registers * 3 / 2, A.NV.RegistersPerThread);
      if (registersForbid(A, More, Threads))
        return true;
    }
  return false;
}

static bool capsRegisters(const Words &Command) {
  std::optional<CommandLine> Line = expectedToOptional(parseForClang(Command));
  RegisterCap Cap = Line ? registerCap(*Line) : RegisterCap();
  return Cap.Registers || Cap.IsUnknown;
}

Error Survey::readGPUSource() const {
  auto Created = Compiler::create(Command, Tree);
  if (!Created)
    return Created.takeError();
  const Compiler &C = **Created;
  Record.Compiler = C.IsSubarch ? "" : C.Name;
  Record.NamesTargets = C.NamesTargets;
  Record.UnknownTargets = C.UnknownTargets;
  for (const Target &T : C.Targets)
    append_range(Record.Images, T.imageNames());
  if (C.IsDeviceOnly)
    Record.Open = Obstacle::DeviceOnly;
  Record.CapsRegisters = capsRegisters(C.forSubarch({}, samePath));
  if (Error E =
          parseHost(C, Tree, Record, Asked.triesBounds() ? &Own : nullptr))
    return E;
  // A source with no kernel may still launch another's from the device.
  if (!Asked.needsAllLaunches() &&
      none_of(Record.Host, std::mem_fn(&KernelEntry::IsDefined)))
    return Error::success();

  // Only the project's compiler can show that device code launches nothing.
  if (!C.WhyNoFigures.empty())
    Record.Open = {Obstacle::NoOwnFigures, C.WhyNoFigures};
  TargetList Chosen;
  for (const Target &Device : Asked.Devices)
    if (matchImages(Device, C.Targets).Image)
      Chosen.add(Device);
  bool HasDevice = !Chosen.empty();
  if (!HasDevice)
    Chosen.add(C.Targets.front());
  size_t Needed = Chosen.size();
  Chosen.add(C.Targets);
  // Relocatable code may launch from the device, on any one target.
  if (C.IsRelocatable && (Asked.Fixes || !Asked.Facts.empty()))
    Needed = Chosen.size();

  Measurer Figures(*this, C);
  for (auto [Index, T] : enumerate(Chosen)) {
    if (Index == Needed &&
        (HasDevice || !(Record.BoundsMayVary || isNearLimit(Record))))
      break;
    if (C.IsSubarch || !C.WhyNoFigures.empty()) {
      if (Error E = Figures.withSubarch(T))
        return E;
      continue;
    }
    if (Error E = Figures.withOwn(T, samePath, &KernelBuild::Own))
      return E;
    // The report can do without a column.
    if (!Asked.Report.empty())
      consumeError(Figures.withSubarch(T));
  }
  return Error::success();
}

Words scan::namesAmong(StringRef Text, const StringSet<> &Names) {
  auto IsLetter = [](char C) { return isAlnum(C) || C == '_'; };
  Words Found;
  for (; !Names.empty() && !(Text = Text.drop_until(IsLetter)).empty();
       Text = Text.drop_while(IsLetter))
    if (StringRef Word = Text.take_while(IsLetter); Names.contains(Word))
      Found.push_back(Word.str());
  return Found;
}

Error Survey::readCalls() const {
  auto C = Compiler::create(Command, Tree);
  return C ? parseHost(**C, Tree, Record, nullptr) : C.takeError();
}

Error Survey::readHostSource(const StringSet<> &Kernels,
                             const StringSet<> &Identifiers,
                             const StringSet<> &Files) const {
  auto C = Compiler::create(Command, Tree);
  if (!C)
    return C.takeError();
  std::string Path = (Scratch + "/object").str();
  sys::TimePoint<> Start = std::chrono::system_clock::now();
  if (Error E = compile((*C)->forObject(Path)).takeError())
    return E;
  auto File = readInputFile(Path);
  if (!File)
    return File.takeError();
  Expected<Words> Symbols = readUndefinedSymbols(**File);
  if (!Symbols)
    return Symbols.takeError();
  for (const std::string &Symbol : *Symbols)
    if (Kernels.contains(Symbol))
      Record.Named.push_back(Symbol);
    else if (mayEditGraph(Symbol))
      Record.GraphEdit = Symbol;

  // Its own compiler does not say what it skips, so any branch may be that.
  auto Text = readInputFile(Record.Source);
  if (!Text)
    return Text.takeError();
  static const Regex Branch("^[[:blank:]]*#[[:blank:]]*if", Regex::Newline);
  if (StringRef Whole = (*Text)->getBuffer();
      Whole.contains("Launch") && Branch.match(Whole))
    Record.Skipped = namesAmong(Whole, Identifiers);

  auto Rule = readInputFile(Path + ".d");
  if (!Rule)
    return Rule.takeError();
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Included;
  cl::TokenizeGNUCommandLine(join(split((*Rule)->getBuffer(), "\\\n"), " "),
                             Saver, Included);
  // The first word is the rule's target.
  for (StringRef Name : ArrayRef(Included).drop_front(!Included.empty())) {
    std::string Full = canonicalPath(Name);
    if (Files.contains(Full))
      Record.Includes.push_back(Full);
    if (!Asked.Fixes || !Own.whyForeign(Full).empty())
      continue;
    Record.Files.push_back(digestOf(Full));
    // There is no telling which version of such a file the compiler read.
    if (sys::fs::file_status Now;
        !status(Full, Now) && Now.getLastModificationTime() > Start &&
        Now.getLastModificationTime() <= std::chrono::system_clock::now())
      Record.Files.back().Hash.clear();
  }
  return Error::success();
}

static Error compileEdited(const Survey &S, const Compiler &C,
                           const TargetList &Targets, ArrayRef<Edit> Edits) {
  std::string View = (S.Scratch + "/view").str();
  consumeError(errorCodeToError(sys::fs::remove_directories(View)));
  if (Error E = makeEditedView(View, S.Record.Folders, Edits))
    return E;
  auto InView = [&](StringRef Path) { return View + canonicalPath(Path); };
  for (const Target &T : Targets)
    if (Error E = Measurer(S, C).withOwn(T, InView, &KernelBuild::Bounded))
      return E;
  return Error::success();
}

/// Adds to \p Good those of \p Edits that compile, and says why the rest do
/// not.
static void keepCompiling(const Survey &S, const Compiler &C,
                          const TargetList &Targets, ArrayRef<Edit> Edits,
                          std::vector<Edit> &Good) {
  std::vector<Edit> Both = Good;
  append_range(Both, Edits);
  std::string Problem = toString(compileEdited(S, C, Targets, Both));
  if (Problem.empty()) {
    Good = std::move(Both);
  } else if (size_t Half = Edits.size() / 2) {
    keepCompiling(S, C, Targets, Edits.take_front(Half), Good);
    keepCompiling(S, C, Targets, Edits.drop_front(Half), Good);
  } else {
    Problem = join(split(Problem, (S.Scratch + "/view").str()), "");
    for (KernelDeclaration &D : S.Record.Declarations)
      if (D.Place == Edits.front().Place)
        D.Refusal = "with one, " + Problem;
  }
}

Error Survey::tryEdits(ArrayRef<Edit> Edits) const {
  auto Created = Compiler::create(Command, Tree);
  if (!Created)
    return Created.takeError();
  const Compiler &C = **Created;
  StringSet<> Measured;
  TargetList Targets;
  for (const KernelBuild &Build : Record.Builds)
    if (Measured.insert(Build.Target).second)
      Targets.add(cantFail(parseTarget(Build.Target)));
  // A bound in the source holds for every target.
  if (Asked.Fixes)
    Targets.add(C.Targets);
  for (const Target &T : Targets)
    if (!Measured.contains(T.name()))
      if (Error E = Measurer(*this, C).withOwn(T, samePath, &KernelBuild::Own))
        return E;
  std::vector<Edit> Good;
  keepCompiling(*this, C, Targets, Edits, Good);
  return Error::success();
}

//===- Interception.cpp - Comes between nvcc's steps ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interception.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/NVCC/NVCCBackend.h"
#include "Backend/NVCC/StubFile.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static constexpr const char *FolderVariable = "SUBARCH_NVCC_FOLDER";
static constexpr StringLiteral Intercepted[] = {"ptxas", "fatbinary",
                                                "cudafe++"};

static Error saveWords(const Twine &Path, const Words &List) {
  return writeFile(Path.str(), [&](raw_ostream &OS) {
    for (const std::string &Word : List)
      OS << Word << '\0';
  });
}

static Expected<Words> loadWords(const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Words List;
  for (StringRef Word : split((*File)->getBuffer(), '\0'))
    List.push_back(Word.str());
  List.pop_back();
  return List;
}

StringRef nvcc::whyOutOfReach(const SourceSteps &Source) {
  if (any_of(Source.Front, [](StringRef Word) {
        return is_contained({"-olto", "-lto", "--emit-optix-ir"}, Word);
      }))
    return "its machine code is made from IR at a later time";
  if (Source.PTXFiles.empty() || is_contained(Source.PTXFiles, "") ||
      (Source.Assemblies.empty() &&
       (Source.HasFatbinary || Source.PTXFiles.size() > 1)))
    return "nvcc's steps for it are not understood";
  return any_of(Source.PTXFiles, isStream) ? "its PTX goes to a stream" : "";
}

std::optional<Interception> Interception::ofStep(StringRef Program) {
  std::optional<std::string> Folder = sys::Process::GetEnv(FolderVariable);
  if (!Folder || !is_contained(Intercepted, sys::path::filename(Program)))
    return std::nullopt;
  return Interception(*Folder);
}

Expected<std::string> Interception::prepare(const DryRun &Run, StringRef Steps,
                                            const Words &OwnFlags,
                                            StringRef Self) const {
  std::map<std::string, std::string> Variables = Run.Variables;
  std::string Link = mirror() + "/nvcc";
  Variables["PATH"] = Folder + "/bin:" + Variables["PATH"];
  // The values come from the environment, where no character is special.
  std::string Profile;
  for (const auto &[Name, Value] : Variables) {
    setenv(("SUBARCH_NVCC_" + Name).c_str(), Value.c_str(), 1);
    Profile += Name + " = $(SUBARCH_NVCC_" + Name + ")\n";
  }
  setenv(FolderVariable, Folder.c_str(), 1);

  std::error_code EC = sys::fs::create_directory(mirror());
  EC = EC ? EC : sys::fs::create_directory(Folder + "/bin");
  // nvcc finds these beside itself, whatever its profile says.
  for (StringRef Name : {"/nvcc", "/crt", "/__nvcc_device_query"})
    EC = EC ? EC
            : sys::fs::create_link(canonicalPath(Variables["_HERE_"] + Name),
                                   mirror() + Name);
  bool IsLate = any_of(Run.Sources, std::mem_fn(&SourceSteps::HasLateHostCode));
  for (StringRef Tool : ArrayRef(Intercepted).drop_back(!IsLate))
    EC = EC ? EC : sys::fs::create_link(Self, Folder + "/bin/" + Tool);
  if (EC)
    return createFileError(Folder, EC);
  Words State = {Steps.str()};
  append_range(State, OwnFlags);
  if (Error E = joinErrors(appendToFile(Link + ".profile", Profile),
                           saveWords(Folder + "/state", State)))
    return E;
  return Link;
}

Expected<int> Interception::finish(const DriverContext &Context,
                                   const SourceSteps &Source,
                                   size_t Index) const {
  SourceRecord Record;
  if (needsReading(Context.Line.Own, Source)) {
    int Lock = open(lockOf(Index).c_str(), O_RDONLY | O_CLOEXEC);
    flock(Lock, LOCK_SH);
    close(Lock);
    if (errorToBool(SourceRecord::read(launchesOf(Index)).moveInto(Record)))
      Record.Problem = "it crashed or was stopped";
  }
  bool HasHooks = false;
  if (int Status = assemble(Context, Source, Record, HasHooks))
    return Status;
  if (HasHooks)
    if (Error E = Source.HasLateHostCode ? saveWords(file(Index, "hooks"), {})
                                         : redirectCalls(Source.HostCode))
      return E;
  if (Error E = Record.write(recordOf(Index)))
    return E;
  return 0;
}

Expected<int> Interception::runStep(DriverContext &Context,
                                    Words Command) const {
  std::string Path = sys::Process::GetEnv("PATH").value_or("");
  SmallVector<StringRef> Folders(split(Path, ':'));
  erase(Folders, Folder + "/bin");
  setenv("PATH", join(Folders, ":").c_str(), 1);
  std::string Tool = sys::path::filename(Command.front()).str();
  ErrorOr<std::string> Real = sys::findProgramByName(Tool);
  if (!Real)
    return createStringError("nvcc's toolkit has no " + quote(Tool));
  Command.front() = *Real;

  Expected<Words> State = loadWords(Folder + "/state");
  if (!State)
    return State.takeError();
  if (Error E =
          parseForClang(ArrayRef(*State).drop_front()).moveInto(Context.Line))
    return E;
  DryRun Run(State->front());
  if (Tool == "cudafe++") {
    Expected<int> Status = runProgram(Command, {});
    StringRef Path = valueIn(Command, "--gen_c_file_name");
    for (auto [Index, S] : enumerate(Run.Sources))
      if (Status && !*Status &&
          withoutProcess(S.HostCode) == withoutProcess(Path) &&
          sys::fs::exists(file(Index, "hooks")))
        if (Error E = redirectCalls(Path))
          return E;
    return Status;
  }
  auto Source = find_if(Run.Sources, [&](const SourceSteps &S) {
    return whyOutOfReach(S).empty() &&
           any_of(Command, [&](StringRef Word) { return S.isNamedBy(Word); });
  });
  if (Source == Run.Sources.end())
    return becomeProgram(*Real, ArrayRef(Command).drop_front());
  size_t Index = Source - Run.Sources.begin();
  auto NoteOf = [&](const Assembly &A) {
    return file(Index, Twine(&A - Source->Assemblies.data()));
  };
  auto InputOf = [](const Words &Step, const Assembly &A) {
    return find_if(Step, [&](StringRef Word) {
      return withoutProcess(Word) == withoutProcess(A.PTX);
    });
  };

  if (Tool == "ptxas") {
    for (const Assembly &A : Source->Assemblies)
      if (A.Target == valueIn(Command, "-arch") &&
          InputOf(Command, A) != Command.end())
        if (Error E = saveWords(NoteOf(A), Command))
          return E;
    if (Source->HasFatbinary)
      return 0;
  }
  // The dry run's temporary files have the number of another process.
  for (StringRef Word : Command)
    for (std::string *Path : {&Source->HostCode, &Source->StubFile})
      *Path = withProcessOf(*Path, Word);
  Source->PTXFiles.clear();
  for (Assembly &A : Source->Assemblies) {
    if (Error E = loadWords(NoteOf(A)).moveInto(A.Command))
      return E;
    A.PTX = *InputOf(A.Command, A);
    if (!is_contained(Source->PTXFiles, A.PTX))
      Source->PTXFiles.push_back(A.PTX);
  }
  if (Expected<int> Status = finish(Context, *Source, Index);
      !Status || *Status || Tool == "ptxas") {
    if (Tool == "ptxas" && (!Status || *Status))
      discard(valueIn(Command, "-o"));
    return Status;
  }
  return becomeProgram(*Real, ArrayRef(Command).drop_front());
}

//===- HIPCCDriver.cpp - The real hipcc, with our driver ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// hipcc does all its own work. It only finds subarch-clang where it looks for
// clang.
//
//===----------------------------------------------------------------------===//

#include "Backend/Clang/ClangSession.h"
#include "Backend/NVCC/DryRun.h"
#include "Command/ClangFlags.h"
#include "Support/ScratchFolder.h"
#include "subarch/Driver/Driver.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace subarch;

/// Set while hipcc runs, so that a script of that name cannot lead back here.
static constexpr const char *RunningVariable = "SUBARCH_HIPCC_IS_RUNNING";

static Expected<std::string> findHIPCC() {
  auto IsReal = [](const std::string &Path) {
    return sys::fs::can_execute(Path) &&
           sys::path::filename(canonicalPath(Path)) != "subarch-hipcc";
  };
  constexpr const char *Cure = "; set ROCM_PATH to an installation of ROCm, or "
                               "compile with subarch-clang++";
  if (std::string Root = sys::Process::GetEnv("ROCM_PATH").value_or("");
      !Root.empty()) {
    if (IsReal(Root + "/bin/hipcc"))
      return Root + "/bin/hipcc";
    return createStringError("there is no bin/hipcc in " + quote(Root) +
                             ", which ROCM_PATH names" + Cure);
  }
  std::string Folders =
      sys::Process::GetEnv("PATH").value_or("") + ":/opt/rocm/bin";
  for (StringRef Folder : split(Folders, ':'))
    if (IsReal(Folder.str() + "/hipcc"))
      return Folder.str() + "/hipcc";
  return createStringError("no hipcc was found" + Twine(Cure));
}

/// The folder of the clang that \p HIPCC would run.
static Expected<std::string> clangFolderOf(StringRef HIPCC) {
  if (std::string Named = sys::Process::GetEnv("HIP_CLANG_PATH").value_or("");
      !Named.empty())
    return Named;
  std::string Config = sys::path::parent_path(HIPCC).str() + "/hipconfig";
  if (!sys::fs::can_execute(Config))
    Config = sys::path::parent_path(canonicalPath(HIPCC)).str() + "/hipconfig";
  Expected<std::string> Answer = nvcc::outputOf({Config, "--hipclangpath"});
  if (!Answer)
    return createStringError(
        "cannot tell which clang hipcc runs: " + toString(Answer.takeError()) +
        "; set HIP_CLANG_PATH");
  return StringRef(*Answer).trim().str();
}

/// Makes \p Folder like the folder of Subarch's LLVM, but for the driver.
static Error mirrorLLVM(const Installation &Tree, const std::string &Folder) {
  std::error_code EC = sys::fs::create_directory(Folder);
  for (sys::fs::directory_iterator Tool(Installation::llvmBinDir(), EC), End;
       !EC && Tool != End;) {
    StringRef Name = sys::path::filename(Tool->path());
    bool IsDriver = Name == "clang" || Name == "clang++";
    EC = sys::fs::create_link(IsDriver ? Tree.binDir() + "/subarch-clang"
                                       : Tool->path(),
                              Folder + "/" + Name);
    if (!EC)
      Tool.increment(EC);
  }
  return EC ? createFileError(Folder, EC) : Error::success();
}

/// Without Subarch's flags. hipcc looks for a GPU unless it sees its own flag
/// for targets.
static Expected<std::vector<std::string>>
wordsForHIPCC(DriverContext &Context) {
  CommandLine &Line = Context.Line;
  if (!Line.HasOwnTargets)
    return Line.words();
  if (Error E =
          Line.resolveTargets({Context.toolchain(), [&](const Twine &Text) {
                                 warn(Context, Text);
                               }}))
    return E;
  if (Line.Targets.only(Vendor::AMD).size() != Line.Targets.size())
    return createStringError(
        "subarch-hipcc builds only for AMD's GPUs; use subarch-clang++");
  erase_if(Line.Arguments, namesTargets);
  std::vector<std::string> Given = Line.words();
  for (const Target &T : Line.Targets)
    Given.push_back("--offload-arch=" + T.name());
  return Given;
}

static Expected<int> runHIPCC(DriverContext &Context,
                              ArrayRef<const char *> Given) {
  if (sys::Process::GetEnv(RunningVariable))
    return createStringError("the hipcc that it has found runs subarch-hipcc "
                             "again; set ROCM_PATH to an installation of ROCm");
  setenv(RunningVariable, "1", 1);
  if (Error E = CommandLine::parse(Given).moveInto(Context.Line))
    return E;
  Expected<std::string> HIPCC = findHIPCC();
  if (!HIPCC)
    return HIPCC.takeError();
  std::vector<std::string> Command;
  if (Error E = wordsForHIPCC(Context).moveInto(Command))
    return E;
  Expected<std::string> Theirs = clangFolderOf(*HIPCC);
  if (!Theirs)
    return Theirs.takeError();

  if (canonicalPath(*Theirs + "/clang++") != canonicalPath(Context.Clang)) {
    std::string Text = "hipcc's clang is in " + quote(*Theirs) +
                       ", but Subarch was built for LLVM " LLVM_VERSION_STRING
                       " in " +
                       quote(Installation::llvmBinDir()) +
                       "; build Subarch for hipcc's LLVM, or set "
                       "HIP_CLANG_PATH to change compilers";
    if (!Context.Line.OwnWords.empty() &&
        Context.Line.Own.bounds() != BoundsLevel::Off)
      return createStringError(Text);
    if (Context.Line.Own.bounds() != BoundsLevel::Off)
      warn(Context, "hipcc builds this without Subarch: " + Text);
    return becomeProgram(*HIPCC, Command);
  }

  ScratchFolder Scratch;
  if (Error E = Scratch.enter())
    return E;
  std::string Folder = Scratch.path().str() + "/bin";
  if (Error E = mirrorLLVM(Context.Tree, Folder))
    return E;
  setenv("HIP_CLANG_PATH", Folder.c_str(), 1);
  // hipcc hands its words to a shell, so ours go in a file.
  if (!Context.Line.OwnWords.empty()) {
    std::string Path = Scratch.path().str() + "/flags";
    if (Error E = writeFile(Path, [&](raw_ostream &OS) {
          for (StringRef Word : Context.Line.OwnWords)
            sys::printArg(OS << '\n', Word, /*Quote=*/true);
        }))
      return E;
    setenv(OwnFlagsVariable, Path.c_str(), 1);
  }
  Command.insert(Command.begin(), *HIPCC);
  return runProgram(Command);
}

int subarch::runHIPCCDriver(ArrayRef<const char *> Argv) {
  DriverContext Context{"subarch-hipcc",
                        Installation::llvmBinDir() + "/clang++",
                        Installation(Argv.front())};
  Expected<int> Status = runHIPCC(Context, Argv.drop_front());
  if (Status)
    return *Status;
  WithColor::error(errs(), Context.Program)
      << toString(Status.takeError()) << '\n';
  return 1;
}

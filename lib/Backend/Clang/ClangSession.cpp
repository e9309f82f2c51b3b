//===- ClangSession.cpp - One run of clang's driver library ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ClangSession.h"
#include "subarch/Support/Spelling.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"
#include "llvm/TargetParser/Host.h"
#include <unistd.h>

using namespace llvm;
using namespace subarch;

std::vector<const char *> subarch::argumentVector(const std::string &Program,
                                                  ArrayRef<std::string> Words) {
  std::vector<const char *> Argv = {Program.c_str()};
  for (const std::string &Word : Words)
    Argv.push_back(Word.c_str());
  return Argv;
}

Expected<CommandLine> subarch::parseForClang(ArrayRef<std::string> Given) {
  return CommandLine::parse(ArrayRef(argumentVector("", Given)).drop_front());
}

Error subarch::becomeProgram(const std::string &Program,
                             ArrayRef<std::string> Words) {
  std::vector<const char *> Argv = argumentVector(Program, Words);
  Argv.push_back(nullptr);
  outs().flush();
  sys::unregisterHandlers();
  execv(Program.c_str(), const_cast<char **>(Argv.data()));
  return createFileError(Program, errnoAsErrorCode());
}

Expected<int>
subarch::runProgram(ArrayRef<std::string> Command,
                    ArrayRef<std::optional<StringRef>> Redirects) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program || !sys::fs::can_execute(*Program))
    return createStringError("there is no program " + quote(Command.front()));
  std::string Message;
  int Status = sys::ExecuteAndWait(
      *Program, std::vector<StringRef>(Command.begin(), Command.end()),
      std::nullopt, Redirects, 0, 0, &Message);
  if (Status < 0)
    return createStringError(quote(Command.front()) + " failed: " + Message);
  return Status;
}

/// As in clang, the jobs name the real file, and the link gives the mode.
static std::string realPath(StringRef Link) {
  SmallString<128> Path;
  return sys::fs::real_path(Link, Path) ? Link.str() : std::string(Path);
}

ClangSession::ClangSession(const DriverContext &Context,
                           ArrayRef<std::string> Words, Mode Diagnostics)
    : Argv(argumentVector(Context.Clang, Words)),
      Options(clang::CreateAndPopulateDiagOpts(Argv)),
      Engine(new clang::DiagnosticIDs, Options.argument(),
             new clang::IgnoringDiagConsumer),
      Driver(realPath(Context.Clang), sys::getDefaultTargetTriple(), Engine) {
  if (Diagnostics == Report) {
    auto *Printer =
        new clang::TextDiagnosticPrinter(errs(), Options.argument());
    Printer->setPrefix(Context.Program);
    Engine.setClient(Printer);
  }
  compat::processWarningOptions(Engine, *Options);
  if (StringRef(Context.Clang).ends_with("++"))
    Argv.insert(Argv.begin() + 1, "--driver-mode=g++");
  Jobs.reset(Driver.BuildCompilation(Argv));
}

/// Clang writes k.o as k-0123abcd.o.tmp, and leaves that if the disk is full.
static void discardDrafts(StringRef Output) {
  StringRef Folder = sys::path::parent_path(Output);
  Regex Draft("^" + Regex::escape(sys::path::stem(Output)) + "-[0-9a-f]{8}" +
              Regex::escape(sys::path::extension(Output)) + "\\.tmp$");
  std::error_code EC;
  for (sys::fs::directory_iterator File(Folder.empty() ? "." : Folder, EC), End;
       !EC && File != End; File.increment(EC))
    if (Draft.match(sys::path::filename(File->path())))
      discard(File->path());
}

std::vector<std::string> ClangSession::outputs() const {
  std::vector<std::string> Paths;
  append_range(Paths, make_second_range(Jobs->getResultFiles()));
  erase_if(Paths, isStream);
  return Paths;
}

int ClangSession::run() {
  std::vector<std::string> Outputs;
  if (!Jobs->getArgs().hasArg(options::OPT__HASH_HASH_HASH))
    Outputs = outputs();
  for (const std::string &Path : Outputs)
    sys::RemoveFileOnSignal(Path);
  SmallVector<std::pair<int, const clang::driver::Command *>, 4> Failures;
  int Status = Driver.ExecuteCompilation(*Jobs, Failures);
  if (!Status && !Failures.empty())
    Status = Failures.front().first;
  if (Status)
    for_each(Outputs, discardDrafts);
  return Status;
}

Toolkits subarch::findToolkits(const DriverContext &Context) {
  std::vector<std::string> Words;
  for (const ClangArg &A : Context.Line.Arguments)
    for (options::ID ID :
         {options::OPT_cuda_path_EQ, options::OPT_cuda_path_ignore_env,
          options::OPT_rocm_path_EQ, options::OPT_hip_path_EQ,
          options::OPT_hip_version_EQ, options::OPT__sysroot_EQ,
          options::OPT_config})
      if (A.is(ID))
        append_range(Words, A.Words);

  ClangSession Session(Context, Words, ClangSession::Quiet);
  std::string Report;
  raw_string_ostream OS(Report);
  if (clang::driver::Compilation *Probe = Session.compilation())
    Probe->getDefaultToolChain().printVerboseInfo(OS);
  return Toolkits::fromReport(Report);
}

Expected<DriverContext> subarch::contextFor(ArrayRef<std::string> Given,
                                            const Installation &Tree) {
  DriverContext Context{"subarch", Installation::llvmBinDir() + "/clang++",
                        Tree};
  if (Error E = parseForClang(Given).moveInto(Context.Line))
    return E;
  Context.SDK = findToolkits(Context);
  if (Error E = Context.Line.resolveTargets({Context.toolchain()}))
    return E;
  return Context;
}

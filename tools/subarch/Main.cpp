//===- Main.cpp - The query tool ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Output.h"
#include "ProjectFlags.h"
#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Installation.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace subarch;

namespace {

struct Command {
  StringRef Name;
  StringRef Operands;
  StringRef Help;
  CommandFunction *Run;
  std::vector<Option> Flags;
  /// Besides text and json.
  std::vector<StringRef> Formats;
};

} // namespace

static std::vector<StringRef> formatsOf(const Command &C) {
  std::vector<StringRef> Formats = {"text", "json"};
  append_range(Formats, C.Formats);
  return Formats;
}

/// These need Clang's libraries, which take longer to load than any query.
static Expected<Answer> runOnProject(const Arguments &Args, raw_ostream &) {
  std::string Program = Installation(Args.Argv.front()).projectTool();
  std::vector<const char *> Argv = Args.Argv;
  Argv.front() = Program.c_str();
  Argv.push_back(nullptr);
  execv(Program.c_str(), const_cast<char **>(Argv.data()));
  return createStringError("cannot run " + quote(Program) + ": " +
                           errnoAsErrorCode().message() +
                           "; reinstall Subarch");
}

static std::vector<Command> allCommands() {
  const Option Exclude = {"--exclude", "NAMES", "leave these targets out"};
  const Option CUDA = {"--cuda", "VERSION",
                       "check the targets against this toolkit"};
  return {
      {"resolve",
       "NAMES...",
       "the triple, cpu and features of each target",
       runResolve,
       {Exclude, CUDA},
       toolFormats()},
      {"limits", "NAMES...", "the table's rows", runLimits, {Exclude, CUDA}},
      {"list",
       "[PATTERN]",
       "architectures and products",
       runList,
       {},
       {"markdown"}},
      {"detect", "", "this machine's GPUs and toolkits", runDetect},
      {"inspect", "FILE", "the GPU images in a file", runInspect},
      {"check-facts", "FILE FACTS...",
       "whether each name in facts files is a kernel of the file",
       runCheckFacts},
      {"match",
       "[NAMES...]",
       "the image that a GPU would run",
       runMatch,
       {{"--device", "NAME", "the GPU"},
        {"--file", "FILE", "a build, in place of its targets"},
        Exclude,
        CUDA}},
      {"occupancy",
       "NAME",
       "resident blocks, and what limits them",
       runOccupancy,
       {{"--threads", "N", "in a block"},
        {"--registers", "N", "for each thread"},
        {"--shared", "BYTES", "of shared memory for each block"},
        {"--barriers", "N", "that a block uses, on NVIDIA"}}},
      {"scan",
       "[FILTER...]",
       "a project's launches that will fail",
       runOnProject,
       scanFlags(),
       {"sarif"}},
      {"report",
       "DIR",
       "one report from those of --subarch-report=DIR/",
       runOnProject,
       {},
       {"html"}},
      {"config",
       "",
       "paths",
       runConfig,
       {{"--plugin", "", "the pass plugin"},
        {"--llvm-bindir", "", "the opt and clang that can load it"},
        {"--include", "", "the public headers"},
        {"--clang-config", "", "the file for stock clang's --config"},
        {"--cmake-dir", "", "the CMake package"}}}};
}

static Expected<Answer> runCommand(Command C, ArrayRef<const char *> Words,
                                   raw_ostream &OS) {
  C.Flags.push_back({"--format", "FORMAT", ""});
  Expected<Arguments> Args = Arguments::parse(Words.drop_front(2), C.Flags);
  if (!Args)
    return Args.takeError();
  Args->Argv = Words;
  Args->Format = Args->get("--format", "text");
  if (!is_contained(formatsOf(C), Args->Format))
    return createStringError("unknown format " + quote(Args->Format) +
                             "; the formats are " + join(formatsOf(C), ", "));
  return C.Run(*Args, OS);
}

static void printUsage(raw_ostream &OS, ArrayRef<Command> Commands) {
  OS << "usage: subarch COMMAND [OPTION...]\n\n";
  std::vector<Row> Rows;
  for (const Command &C : Commands) {
    Rows.push_back({("  " + C.Name + " " + C.Operands).str(), C.Help.str()});
    for (const Option &F : C.Flags)
      Rows.push_back({"      " + F.usage(), F.Help.str()});
    Rows.push_back({"      --format=FORMAT", join(formatsOf(C), ", ")});
  }
  printTable(OS, Rows);
  OS << "\nThe exit status is 0 for yes, 1 for no and 2 for bad input.\n";
}

static Expected<Answer> run(ArrayRef<const char *> Words, raw_ostream &OS) {
  std::vector<Command> Commands = allCommands();
  if (Words.size() < 2) {
    printUsage(errs(), Commands);
    return BadInput;
  }
  StringRef Name = Words[1];
  if (Name == "--version") {
    OS << "Subarch " SUBARCH_VERSION " for LLVM " LLVM_VERSION_STRING "\n";
    return Yes;
  }
  auto IsHelp = [](StringRef Word) { return Word == "--help" || Word == "-h"; };
  if (IsHelp(Name) || Name == "help") {
    printUsage(OS, Commands);
    return Yes;
  }

  SmallVector<StringRef> Names;
  for (const Command &C : Commands) {
    Names.push_back(C.Name);
    if (C.Name != Name)
      continue;
    if (any_of(Words, IsHelp)) {
      printUsage(OS, C);
      return Yes;
    }
    return runCommand(C, Words, OS);
  }
  std::string Hint = didYouMean(Name, Names);
  return createStringError("unknown command " + quote(Name) +
                           (Hint.empty() ? "; see 'subarch --help'" : Hint));
}

int main(int Argc, const char **Argv) {
  std::string Output;
  raw_string_ostream OS(Output);
  Expected<Answer> Result = run(ArrayRef(Argv, Argc), OS);
  if (!Result) {
    WithColor::error(errs(), "subarch") << toString(Result.takeError()) << '\n';
    return BadInput;
  }
  (outs() << Output).flush();
  if (std::error_code Problem = outs().error()) {
    outs().clear_error();
    WithColor::error(errs(), "subarch")
        << "cannot write the answer: " << Problem.message() << '\n';
    return BadInput;
  }
  return *Result;
}

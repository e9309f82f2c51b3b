//===- Main.cpp - The query tool ------------------------------------------===//

#include "Commands.h"
#include "Output.h"
#include "subarch/Arch/Spelling.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;

namespace {

struct Command {
  StringRef Name;
  StringRef Operands;
  StringRef Help;
  CommandFunction *Run;
  std::vector<Flag> Flags;
};

} // namespace

static std::vector<Command> allCommands() {
  const Flag Format = {"--format", "FORMAT", "text or json"};
  const Flag Exclude = {"--exclude", "NAMES", "leave these targets out"};
  return {
      {"resolve",
       "NAMES...",
       "the triple, cpu and features of each target",
       runResolve,
       {Format, Exclude}},
      {"limits", "NAMES...", "the table's rows", runLimits, {Format, Exclude}},
      {"list", "[PATTERN]", "the known architectures", runList, {Format}},
      {"config",
       "",
       "paths",
       runConfig,
       {{"--plugin", "", "the pass plugin"},
        {"--llvm-bindir", "", "the opt and clang that can load it"},
        {"--include", "", "the public headers"},
        Format}}};
}

static void printUsage(raw_ostream &OS, ArrayRef<Command> Commands) {
  OS << "usage: subarch COMMAND [OPTION...]\n\n";
  std::vector<Row> Rows;
  for (const Command &C : Commands) {
    Rows.push_back({("  " + C.Name + " " + C.Operands).str(), C.Help.str()});
    for (const Flag &F : C.Flags)
      Rows.push_back(
          {("      " + F.Name + (F.Value.empty() ? "" : "=") + F.Value).str(),
           F.Help.str()});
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
    Expected<Arguments> Args = Arguments::parse(Words.drop_front(2), C.Flags);
    if (!Args)
      return Args.takeError();
    Args->Argv0 = Words.front();
    return C.Run(*Args, OS);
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

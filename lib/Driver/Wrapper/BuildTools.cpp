//===- BuildTools.cpp - What make and ccache must know --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuildTools.h"
#include "Backend/Clang/ClangSession.h"
#include "Driver/CacheKey.h"
#include "Support/ScratchFile.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

std::string nvcc::stepsOf(Words Command) {
  ScratchFile Steps;
  Command.insert(Command.begin() + 1, "--dryrun");
  return expectedToOptional(runProgram(Command, {"", "", Steps.path()})) == 0
             ? Steps.read()
             : "";
}

Error nvcc::addDependencies(const DryRun &Run, const Words &Paths) {
  std::string More;
  for (const std::string &Path : Paths) {
    More += ' ';
    for (char C : Path)
      More += (C == '$'               ? "$"
               : C == ' ' || C == '#' ? "\\"
                                      : "") +
              std::string(1, C);
  }
  for (const std::string &Path : Run.DependencyFiles) {
    if (More.empty() || isStream(Path))
      continue;
    auto File = MemoryBuffer::getFile(Path);
    if (!File)
      return createFileError(Path, File.getError());
    // They end the first rule, so that the source stays its first input.
    StringRef Text = (*File)->getBuffer();
    size_t End = Text.find('\n');
    while (End != StringRef::npos && Text.take_front(End).ends_with("\\"))
      End = Text.find('\n', End + 1);
    if (Error E = writeFile(Path, [&](raw_ostream &OS) {
          OS << Text.take_front(End) << More << Text.substr(End);
        }))
      return E;
  }
  return Error::success();
}

bool nvcc::isForCCache(const Words &Command) {
  return is_contained(Command, "-E") &&
         (isRunByCCache() || is_contained(Command, ("-D" + CCacheMacro).str()));
}

Expected<int> nvcc::preprocessForCCache(const DriverOptions &Own,
                                        const Words &Command) {
  Trailer Rest;
  Words Compile = Command;
  std::replace(Compile.begin(), Compile.end(), std::string("-E"),
               std::string("-c"));
  DryRun Run(stepsOf(Compile));
  for (Words Step : Run.Sources.empty() ? std::vector<Words>() : Run.Steps) {
    if (!is_contained(Step, "-E") || valueIn(Step, "-o") != Step.back())
      continue;
    ScratchFile Text;
    Step.back() = Text.path();
    if (Expected<int> Status = runProgram(Step, {"", "", ""});
        !Status || *Status)
      return Status;
    Rest.addPreprocessed(Text.read());
  }
  for (const std::string &Path : Own.dependencies())
    if (Error E = Rest.addFile(Path))
      return E;
  if (Expected<int> Status = runProgram(Command); !Status || *Status)
    return Status;
  StringRef Output = valueIn(Command, "-o");
  if (Error E = appendToFile(Output.empty() ? "-" : Output, Rest.str()))
    return E;
  return 0;
}

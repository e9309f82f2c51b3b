//===- Compiler.cpp - One command of a project's build --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"
#include "Command/ClangFlags.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

static bool isNVCC(const CompileCommand &Command) {
  return sys::path::filename(Command.Program).contains("nvcc") ||
         isForNVCCWrapper(Command);
}

std::string scan::findProgram(const CompileCommand &Command) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command.Program);
  return Path && sys::fs::can_execute(*Path) ? *Path : "";
}

Language scan::languageOf(const CompileCommand &Command) {
  // Files of options are named from there.
  consumeError(errorCodeToError(sys::fs::set_current_path(Command.Folder)));
  if (isNVCC(Command))
    return languageForNVCC(Command);
  Language Kind = languageForClang(Command);
  // Some script may compile it as CUDA. The scan then says that it cannot.
  if (auto File = Kind == Language::Host && !isCompiler(Command.Program)
                      ? expectedToOptional(readInputFile(Command.Source))
                      : std::nullopt)
    if (StringRef Text = (*File)->getBuffer();
        Text.contains("<<<") || Text.contains("__global__"))
      return Language::GPU;
  return Kind;
}

Words scan::quietFlags(ArrayRef<ClangArg> Arguments, PathMap Map) {
  Words Flags;
  for (const ClangArg &A : Arguments) {
    if (concernsOutput(A) || A.is(options::OPT_INPUT) || A.is(options::OPT_x))
      continue;
    if ((A.is(options::OPT_I) || A.is(options::OPT_iquote) ||
         A.is(options::OPT_include)) &&
        sys::fs::exists(A.Value))
      append_range(Flags,
                   Words{A.Option.getUnaliasedOption().getPrefixedName().str(),
                         Map(A.Value)});
    else
      append_range(Flags, A.Words);
  }
  return Flags;
}

Expected<std::unique_ptr<Compiler>>
Compiler::create(const CompileCommand &Command, const Installation &Tree) {
  if (std::error_code EC = sys::fs::set_current_path(Command.Folder))
    return createStringError("its folder " + quote(Command.Folder) + ": " +
                             EC.message() + "; configure the project again");
  if (!sys::fs::is_regular_file(Command.Source))
    return createStringError("there is no such file; if the build generates "
                             "it, build first");
  if (none_of(Command.Arguments, [&](StringRef Word) {
        return Word.starts_with("@") || Word.starts_with("--options-file") ||
               Word.starts_with("-optf") ||
               canonicalPath(Word) == Command.Source;
      }))
    return createStringError(
        "its command does not name it; write the database again");
  // A database may list any program, and only a compiler is to be run.
  StringRef Name = sys::path::filename(Command.Program);
  if (!isCompiler(Command.Program))
    return createStringError(quote(Command.Program) +
                             " is not known as a compiler; the scan reads the "
                             "commands of nvcc, hipcc, clang and GCC");
  std::unique_ptr<Compiler> Result =
      (isNVCC(Command) ? createNVCCCommand : createClangCommand)(Command, Tree);
  if (Error E = Result->read())
    return E;
  Result->IsSubarch = Name.starts_with("subarch-clang");
  if (Result->IsSubarch)
    Result->WhyNoFigures = Result->Preprocessor = "";
  else if (findProgram(Command).empty())
    Result->WhyNoFigures = Result->Name + " is not installed";
  return Result;
}

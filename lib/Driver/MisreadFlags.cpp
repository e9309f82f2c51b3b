//===- MisreadFlags.cpp - nvcc's flags given to subarch-clang++ -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MisreadFlags.h"
#include "Command/ClangFlags.h"
#include "Command/NVCCOptions.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static bool isMisread(const CommandLine &Line, const ClangArg &A,
                      const OptionInfo &Info, StringRef Name) {
  switch (Info.ID) {
  case Opt::DeviceDebug:
    // Clang's -G takes a size, and would swallow the next word.
    return Name != "-G" || !all_of(A.Value, isDigit);
  case Opt::Xcompiler:
  case Opt::LineInfo:
    return true;
  default:
    break;
  }
  // A library may well be called "dir" or "ink".
  if (A.is(options::OPT_l) && isLinking(Line))
    return false;
  // Clang warns of a warning that it does not know.
  if (Name.ltrim('-').starts_with("W"))
    return false;
  // Clang has taken the end of the name for the value of a shorter one.
  StringRef Word = A.Words.front();
  return A.is(options::OPT_UNKNOWN) ||
         (A.Words.size() == 1 && Word.ends_with(A.Value) &&
          A.Value.size() > Word.split('=').second.size());
}

Error nvcc::refuseMisreadFlags(const CommandLine &Line) {
  for (const ClangArg &A : Line.Arguments) {
    auto [Name, Value] = StringRef(A.Words.front()).split('=');
    const OptionInfo *Info = findOption(Name);
    if (!Info || !isMisread(Line, A, *Info, Name))
      continue;
    std::string Advice = "use subarch-nvcc";
    if (Info->How == Treatment::Passed || Info->How == Treatment::Dropped)
      Advice += ", or remove it";
    else if (Info->ID == Opt::Xcompiler)
      Advice += ", or give its value alone";
    else if (!Info->Clang.empty() && Value != "false")
      Advice +=
          ", or write " +
          quote(join(Info->clangWords(
                         Value.empty() ? Info->Value.split(',').first : Value),
                     " "));
    return createStringError(quote(Name) + " is nvcc's flag, not clang's; " +
                             Advice);
  }
  return Error::success();
}

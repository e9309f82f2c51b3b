//===- SoleSource.cpp - A program from one command ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SoleSource.h"
#include "ClangFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace subarch;

/// Reads the linker's own options. Returns false for one that is not known to
/// leave a kernel's symbols alone.
static bool readLinkerWords(ArrayRef<std::string> Words,
                            ProgramInputs &Others) {
  static constexpr StringLiteral Harmless[] = {"--allow-multiple-definition",
                                               "--allow-shlib-undefined",
                                               "--as-needed",
                                               "--build-id",
                                               "--disable-new-dtags",
                                               "--enable-new-dtags",
                                               "--end-group",
                                               "--gc-sections",
                                               "--no-as-needed",
                                               "--no-undefined",
                                               "--no-whole-archive",
                                               "--sort-common",
                                               "--start-group",
                                               "--whole-archive",
                                               "-Bdynamic",
                                               "-Bstatic",
                                               "-O1",
                                               "-O2",
                                               "-s"};
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    auto [Name, Value] = Word.split('=');
    bool IsPath = is_contained({"-rpath", "--rpath", "-rpath-link"}, Name);
    if ((IsPath || Word == "-z") && Value.empty() && I + 1 < Words.size())
      Value = Words[++I];
    if (IsPath)
      for (StringRef Folder : split(Value, ':'))
        Others.LibraryFolders.push_back(Folder.str());
    else if (Word.consume_front("-L"))
      Others.LibraryFolders.push_back(Word.str());
    else if (Word.starts_with("-l") || !Word.starts_with("-"))
      Others.Files.push_back(Word.str());
    else if (Word != "-z" && !is_contained(Harmless, Name))
      return false;
  }
  return true;
}

/// Returns whether \p Link has \p Sources sources, and nothing that is unknown.
static bool readLink(const CommandLine &Link, unsigned Sources,
                     ProgramInputs &Others) {
  if (!isLinking(Link) ||
      Link.has(options::OPT_shared, options::OPT_r, options::OPT_rdynamic,
               options::OPT_emit_static_lib, options::OPT_T_Group,
               options::OPT_u, options::OPT_e, options::OPT_Xoffload_linker,
               options::OPT_config, options::OPT__sysroot_EQ))
    return false;
  std::vector<std::string> ForLinker;
  for (const ClangArg &A : Link.Arguments) {
    bool IsInput = A.is(options::OPT_INPUT);
    if (IsInput && A.Type != clang::driver::types::TY_Object) {
      if (!Sources--)
        return false;
    } else if (IsInput || A.is(options::OPT_Xlinker)) {
      ForLinker.push_back(A.Value);
    } else if (A.is(options::OPT_l) || A.is(options::OPT_L)) {
      ForLinker.push_back((A.is(options::OPT_l) ? "-l" : "-L") + A.Value);
    } else if (A.is(options::OPT_Wl_COMMA)) {
      for (StringRef Word : drop_begin(split(A.Words.front(), ',')))
        ForLinker.push_back(Word.str());
    }
  }
  return readLinkerWords(ForLinker, Others);
}

std::optional<ProgramInputs>
subarch::describeProgram(const CommandLine &Line,
                         ArrayRef<std::string> SystemFolders) {
  SmallVector<const char *> Words;
  for (const std::string &Word : Line.Own.LinkWords)
    Words.push_back(Word.c_str());
  std::optional<CommandLine> Link =
      Words.empty() ? Line : expectedToOptional(CommandLine::parse(Words));
  ProgramInputs Others;
  if (!Link || !readLink(*Link, Words.empty(), Others))
    return std::nullopt;
  append_range(Others.LibraryFolders, SystemFolders);
  for (const char *Variable : {"LIBRARY_PATH", "LD_LIBRARY_PATH"})
    if (std::optional<std::string> List = sys::Process::GetEnv(Variable))
      for (StringRef Folder : split(*List, ':'))
        Others.LibraryFolders.push_back(Folder.empty() ? "." : Folder.str());
  return Others;
}

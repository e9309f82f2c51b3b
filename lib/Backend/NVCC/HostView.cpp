//===- HostView.cpp - A source as the host's compiler sees it -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostView.h"
#include "Backend/Clang/ClangSession.h"
#include "Command/ClangFlags.h"
#include "Disguise.h"
#include "Support/ScratchFile.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

namespace {

/// A line such as `# 1 "k.h" 1 3`.
struct LineMarker {
  /// Without the flags.
  StringRef Place;
  std::string File;
  bool Enters, Returns, IsSystem;

  static std::optional<LineMarker> read(StringRef Line) {
    if (Line.size() < 3 || !Line.starts_with("# ") || !isDigit(Line[2]))
      return std::nullopt;
    Words Parts = splitWords(Line);
    if (Parts.size() < 3 || !Line.contains('"'))
      return std::nullopt;
    StringRef Flags = Line.rsplit('"').second;
    return LineMarker{Line.drop_back(Flags.size()), Parts[2],
                      Flags.contains('1'), Flags.contains('2'),
                      Flags.contains('3')};
  }
};

} // namespace

/// The header's name with its brackets, if \p Line is what -dI prints.
static StringRef includedBy(StringRef Line) {
  auto [Directive, Rest] = Line.split(' ');
  Rest.consume_back(" /* clang -E -dI */");
  return is_contained({"#include", "#include_next", "#import"}, Directive) &&
                 (Rest.ends_with(">") || Rest.ends_with("\""))
             ? Rest
             : "";
}

/// \p Output is from -fdirectives-only.
static void flatten(StringRef Output,
                    function_ref<bool(const LineMarker &)> IsProjects,
                    HostView &View) {
  raw_string_ostream OS(View.Text);
  // How deep it is in headers that clang is to include itself.
  unsigned Depth = 0;
  bool IsPredefined = false;
  StringRef Header;
  for (StringRef Line : split(Output, '\n')) {
    std::optional<LineMarker> Marker = LineMarker::read(Line);
    if (Marker && Depth)
      Depth += Marker->Enters - Marker->Returns;
    if (Depth)
      continue;
    if (!Marker) {
      Header = includedBy(Line);
      if (!IsPredefined && Header.empty())
        OS << Line;
      OS << '\n';
      continue;
    }
    IsPredefined = Marker->File == "<built-in>";
    bool IsFile = !StringRef(Marker->File).starts_with("<");
    if (Marker->Enters && IsFile && !IsProjects(*Marker)) {
      OS << "#include "
         << (Header.starts_with("<") ? Header.str()
                                     : '"' + canonicalPath(Marker->File) + '"')
         << '\n';
      Depth = 1;
      continue;
    }
    OS << Marker->Place << '\n';
    if (IsFile)
      View.Files.insert(Marker->File);
  }
}

bool nvcc::changesMeaning(const ClangArg &A) {
  StringRef Word = A.Words.front();
  if (A.is(options::OPT_UNKNOWN))
    return false;
  if (Word.consume_front("-fno-") || Word.consume_front("-f"))
    return is_contained({"char8_t", "elide-constructors", "exceptions",
                         "ms-extensions", "pack-struct", "rtti", "short-enums",
                         "short-wchar", "signed-char", "unsigned-char"},
                        Word.split('=').first);
  return A.is(options::OPT_m_x86_Features_Group) ||
         A.is(options::OPT_march_EQ) || A.is(options::OPT_std_EQ) ||
         A.is(options::OPT__sysroot_EQ) || A.is(options::OPT_stdlib_EQ) ||
         A.is(options::OPT_D) || A.is(options::OPT_U);
}

/// Whether it does so in a way that clang does not follow.
static bool isBeyondClang(StringRef Word) {
  return any_of(std::array{"-fexec-charset", "-fno-signed-bitfields",
                           "-fopenacc", "-fsingle-precision-constant",
                           "-funsigned-bitfields", "-m32", "-mfpmath=387",
                           "-mlong-double", "-mms-bitfields", "-mx32"},
                [&](StringRef Start) { return Word.starts_with(Start); });
}

Error nvcc::addHostSystem(const std::string &Compiler, Words &Flags) {
  // GCC's omp.h gives this attribute an argument.
  Flags.emplace_back("-D__malloc__(...)=__malloc__");
  for (auto [Question, Flag] :
       {std::pair{"-dumpmachine", "--target="},
        {"-print-libgcc-file-name", "--gcc-install-dir="}}) {
    Expected<std::string> Answer = outputOf({Compiler, Question});
    if (!Answer)
      return Answer.takeError();
    if (StringRef Value = StringRef(*Answer).trim();
        Value.consume_back("/libgcc.a") || !Value.contains('/'))
      Flags.push_back(Flag + Value.str());
  }
  // Clang may have no omp.h of its own.
  if (StringRef Folder = Flags.back();
      Folder.consume_front("--gcc-install-dir="))
    Flags.push_back("-idirafter" + Folder.str() + "/include");
  return Error::success();
}

Expected<HostView> nvcc::viewAsHost(const SourceSteps &Source,
                                    StringRef Toolkit) {
  const Words &Given = Source.HostPreprocessor;
  if (Source.IsExpanded)
    return createStringError("nvcc lets a shell interpret its command");
  BumpPtrAllocator Memory;
  SmallVector<const char *> Expanded;
  for (const std::string &Word : drop_begin(Given))
    Expanded.push_back(Word.c_str());
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  Expected<CommandLine> Line = CommandLine::parse(Expanded);
  if (!Line)
    return Line.takeError();

  HostView View;
  for (StringRef Word : Source.Front)
    if (Word.consume_front("--c++"))
      View.Flags.push_back("-std=gnu++" + Word.str());
  ScratchFile Output, Messages;
  Words Command = {Given.front()}, Bare = Command, Searched;
  for (const ClangArg &A : Line->Arguments) {
    if (concernsOutput(A))
      continue;
    if (isBeyondClang(A.Words.front()))
      return createStringError("it has no " + quote(A.Words.front()));
    append_range(Command, A.Words);
    if (!A.is(options::OPT_INPUT) && !A.is(options::OPT_include) &&
        !A.is(options::OPT_D))
      append_range(Bare, A.Words);
    bool IsFolder = A.is(options::OPT_I) || A.is(options::OPT_isystem) ||
                    A.is(options::OPT_idirafter);
    std::string Folder = IsFolder ? canonicalPath(A.Value) + "/" : "";
    // A project's own cuda.h must not reach clang's headers.
    if (IsFolder)
      append_range(View.Flags,
                   Words{StringRef(Folder).starts_with(Toolkit) ? "-isystem"
                                                                : "-idirafter",
                         A.Value});
    else if (changesMeaning(A) && A.Value != "__CUDACC__")
      append_range(View.Flags, A.Words);
    if (IsFolder && Folder != "/usr/include/")
      Searched.push_back(Folder);
  }
  Expected<StringMap<std::string>> Macros = predefinedBy(Bare);
  if (!Macros)
    return Macros.takeError();
  // GCC would swallow the pragmas that it knows.
  Command.emplace_back("-fno-openmp-simd");
  if (Macros->contains("_OPENMP")) {
    append_range(Command, Words{"-fno-openmp",
                                "-D_OPENMP=" + Macros->lookup("_OPENMP")});
    View.Flags.emplace_back("-fopenmp");
  }
  append_range(Command, Words{"-E", "-fdirectives-only", "-dI", "-w", "-o",
                              Output.path().str()});
  Expected<int> Status = runProgram(Command, {"", "", Messages.path()});
  if (!Status)
    return Status.takeError();
  if (*Status)
    return createStringError(
        quote(Given.front() + " -E -fdirectives-only") +
        " fails: " + StringRef(Messages.read()).split('\n').first);

  std::string Text = Output.read();
  if (StringRef(Text).contains("<built-in>\"\n#define _OPENMP"))
    return createStringError(quote(Given.front()) + " hides OpenMP's pragmas");
  flatten(
      Text,
      [&](const LineMarker &Marker) {
        std::string Path = canonicalPath(Marker.File);
        auto IsIn = [&](StringRef Folder) {
          return StringRef(Path).starts_with(Folder);
        };
        // Clang may have no omp.h of its own.
        return !IsIn(Toolkit) && (!Marker.IsSystem || any_of(Searched, IsIn) ||
                                  StringRef(Path).ends_with("/omp.h"));
      },
      View);
  View.FrontFlags = disguiseFlags(*Macros, View.Text);
  // That output loses what the pragma restores.
  for (StringRef Path : View.Files.keys())
    if (auto File = MemoryBuffer::getFile(Path);
        File && (*File)->getBuffer().contains("pragma pop_macro"))
      return createStringError(quote(Path) + " uses #pragma pop_macro");
  if (Error E = addHostSystem(Given.front(), View.Flags))
    return E;
  return View;
}

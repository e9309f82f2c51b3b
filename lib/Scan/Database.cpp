//===- Database.cpp - A compilation database ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang's own reader takes it for YAML, and so accepts a file that is cut short
// and cannot say where one is wrong.
//
//===----------------------------------------------------------------------===//

#include "Database.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

static constexpr StringLiteral HowToMake =
    "; write it with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or with "
    "bear -- make, and name its folder with -p";

static std::string fromFolder(StringRef Folder, StringRef Path) {
  return canonicalPath(sys::path::is_absolute(Path) ? Twine(Path)
                                                    : Folder + "/" + Path);
}

bool scan::isCompiler(StringRef Program) {
  static const Regex Name("clang|(cc|CC|cxx|\\+\\+|icp?x|nvc)([-_.][^/]*)?$");
  return Name.match(sys::path::filename(Program));
}

static bool readEntry(const json::Value &Entry, StringRef Base,
                      CompileCommand &Command, json::Path Where) {
  json::ObjectMapper Object(Entry, Where);
  std::string Line;
  Words &Given = Command.Arguments;
  if (!Object || !Object.map("directory", Command.Folder) ||
      !Object.map("file", Command.Source) ||
      !Object.mapOptional("arguments", Given) ||
      !Object.mapOptional("command", Line))
    return false;
  if (Given.empty()) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Tokens;
    cl::TokenizeGNUCommandLine(Line, Saver, Tokens);
    Given.assign(Tokens.begin(), Tokens.end());
  }
  auto IsLauncher = [](StringRef Word) {
    return is_contained({"buildcache", "ccache", "distcc", "env", "icecc",
                         "nice", "sccache", "time"},
                        sys::path::filename(Word));
  };
  // Any other launcher stands right before the compiler.
  auto Compiler = find_if(Given, [&](StringRef Word) {
    return !IsLauncher(Word) && !Word.contains('=');
  });
  if (Given.end() - Compiler > 1 && !isCompiler(*Compiler) &&
      isCompiler(Compiler[1]) && !sys::path::has_extension(Compiler[1]) &&
      !StringRef(Compiler[1]).starts_with("-"))
    ++Compiler;
  if (Compiler == Given.end()) {
    Where.report("expected a \"command\" or \"arguments\"");
    return false;
  }
  Command.Program = *Compiler;
  Given.erase(Given.begin(), std::next(Compiler));
  Command.Folder = fromFolder(Base, Command.Folder);
  Command.Source = fromFolder(Command.Folder, Command.Source);
  return true;
}

std::string scan::databaseFile(StringRef Path) {
  return Path.ends_with(".json") || sys::fs::is_regular_file(Path)
             ? Path.str()
             : (Path.rtrim('/') + "/compile_commands.json").str();
}

Expected<std::vector<CompileCommand>> scan::readDatabase(StringRef Path) {
  std::string Name = databaseFile(Path);
  auto File = readInputFile(Name);
  if (!File)
    return createStringError(toString(File.takeError()) + HowToMake);
  auto Fail = [&](const Twine &Problem) {
    return createStringError(Name + ": " + Problem + HowToMake);
  };
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.trim().empty())
    return Fail("the file is empty");
  Expected<json::Value> Root = json::parse(Text);
  if (!Root)
    return Fail("not JSON in UTF-8: " + toString(Root.takeError()));
  const json::Array *Entries = Root->getAsArray();
  if (!Entries || Entries->empty())
    return Fail(Entries ? "it lists no command"
                        : "expected a list of commands");

  std::string Base = sys::path::parent_path(canonicalPath(Name)).str();
  std::vector<CompileCommand> Commands;
  DenseSet<uint64_t> Seen;
  json::Path::Root Where("commands");
  for (auto [Index, Entry] : enumerate(*Entries)) {
    CompileCommand C;
    if (!readEntry(Entry, Base, C, json::Path(Where).index(Index)))
      return Fail(toString(Where.getError()));
    if (Seen.insert(xxh3_64bits(C.Folder + '\0' + C.Source + '\0' + C.Program +
                                join(C.Arguments, StringRef("", 1))))
            .second)
      Commands.push_back(std::move(C));
  }
  return Commands;
}

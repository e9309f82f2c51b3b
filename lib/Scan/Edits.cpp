//===- Edits.cpp - Writes bounds into sources -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Edits.h"
#include "Replace.h"
#include "Tree.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
namespace tooling = clang::tooling;

static Expected<std::vector<EditedFile>> editInMemory(ArrayRef<Edit> Edits) {
  std::map<std::string, tooling::Replacements> ByFile;
  for (const Edit &E : Edits)
    if (Error Problem = ByFile[E.Place.File].add(
            {E.Place.File, E.Offset, 0, E.text() + " "}))
      return Problem;
  std::vector<EditedFile> Files;
  for (const auto &[Path, Replacements] : ByFile) {
    auto File = readInputFile(Path);
    if (!File)
      return File.takeError();
    EditedFile &Edited =
        Files.emplace_back(EditedFile{Path, (*File)->getBuffer().str()});
    std::string Hash = digestOf(Edited.Path, Edited.Old).Hash;
    if (any_of(Edits, [&](const Edit &E) {
          return E.Place.File == Edited.Path && E.Hash != Hash;
        }))
      return createStringError(quote(Path) + " has changed; scan again");
    if (Error E =
            applyAllReplacements(Edited.Old, Replacements).moveInto(Edited.New))
      return E;
  }
  return Files;
}

Error scan::applyEdits(ArrayRef<Edit> Edits, ArrayRef<FileDigest> Read) {
  Expected<std::vector<EditedFile>> Files = editInMemory(Edits);
  if (!Files)
    return Files.takeError();
  return replaceFiles(*Files, [&] { return checkUnchanged(Read); });
}

/// Each with its line end, if it has one.
static std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return Lines;
}

/// An edit adds no line, so the two texts line up.
static void printHunks(raw_ostream &OS, ArrayRef<StringRef> Old,
                       ArrayRef<StringRef> New) {
  constexpr size_t Around = 3;
  auto Print = [&](char Mark, StringRef Line) {
    OS << Mark << Line
       << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  };
  for (size_t First = 0; First < Old.size(); ++First) {
    if (Old[First] == New[First])
      continue;
    size_t Last = First;
    for (size_t I = First; I < Old.size() && I <= Last + 2 * Around; ++I)
      Last = Old[I] == New[I] ? Last : I;
    size_t Begin = First - std::min(First, Around),
           End = std::min(Last + Around + 1, Old.size());
    OS << formatv("@@ -{0},{1} +{0},{1} @@\n", Begin + 1, End - Begin);
    for (size_t I = Begin; I < End; ++I) {
      Print(Old[I] == New[I] ? ' ' : '-', Old[I]);
      if (Old[I] != New[I])
        Print('+', New[I]);
    }
    First = Last;
  }
}

/// \p Path from the current folder, by way of ".." if need be.
static std::string relativePath(StringRef Path) {
  std::string Here = canonicalPath("."), Up;
  StringRef Folder = Here;
  for (; Folder.size() > 1 && pathBelow(Folder, Path) == Path; Up += "../")
    Folder = sys::path::parent_path(Folder);
  return Up + pathBelow(Folder, Path).ltrim('/').str();
}

/// As git writes it, which patch reads too.
static std::string nameInPatch(StringRef Name) {
  if (none_of(Name,
              [](unsigned char C) { return C < ' ' || C == '"' || C == '\\'; }))
    // A tab ends a name that has spaces.
    return Name.str() + (Name.contains(' ') ? "\t" : "");
  std::string Quoted;
  raw_string_ostream(Quoted).write_escaped(Name);
  return '"' + Quoted + '"';
}

Error scan::printDiff(raw_ostream &OS, ArrayRef<Edit> Edits) {
  Expected<std::vector<EditedFile>> Files = editInMemory(Edits);
  if (!Files)
    return Files.takeError();
  for (const EditedFile &File : *Files) {
    std::string Path = relativePath(File.Path);
    OS << "--- " << nameInPatch("a/" + Path) << "\n+++ "
       << nameInPatch("b/" + Path) << '\n';
    printHunks(OS, linesOf(File.Old), linesOf(File.New));
  }
  return Error::success();
}

Error scan::makeEditedView(StringRef View, ArrayRef<std::string> Folders,
                           ArrayRef<Edit> Edits) {
  Expected<std::vector<EditedFile>> Files = editInMemory(Edits);
  if (!Files)
    return Files.takeError();
  std::set<StringRef> Real;
  auto AddWithParents = [&](StringRef Folder) {
    for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
      Real.insert(Folder);
  };
  for_each(Folders, AddWithParents);
  for (const EditedFile &File : *Files)
    AddWithParents(sys::path::parent_path(File.Path));
  // No link exists yet, so nothing is written through one.
  for (StringRef Folder : Real)
    if (std::error_code EC = sys::fs::create_directories(View + Folder))
      return createFileError(View + Folder, EC);
  for (const EditedFile &File : *Files)
    if (Error E = writeFile(View.str() + File.Path,
                            [&](raw_ostream &OS) { OS << File.New; }))
      return E;
  for (StringRef Folder : Real) {
    std::error_code EC;
    for (sys::fs::directory_iterator Entry(Folder, EC, false), End;
         !EC && Entry != End; Entry.increment(EC))
      // A link must lead to the edited file too.
      if (std::error_code Linked = sys::fs::create_link(
              sys::fs::is_symlink_file(Entry->path())
                  ? View.str() + canonicalPath(Entry->path())
                  : Entry->path(),
              View + Entry->path());
          Linked && Linked != std::errc::file_exists)
        return createFileError(View + Entry->path(), Linked);
  }
  return Error::success();
}

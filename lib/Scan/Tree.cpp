//===- Tree.cpp - The files of a project ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tree.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
using sys::path::parent_path;

static bool holds(StringRef Folder, StringRef Path) {
  return Folder == "/" || Folder == Path || pathBelow(Folder, Path) != Path;
}

/// The nearest folder from \p Folder upwards that has a checkout, or "".
static StringRef checkoutOf(StringRef Folder) {
  while (!Folder.empty() && !sys::fs::exists(Folder + "/.git"))
    Folder = parent_path(Folder);
  return Folder;
}

/// The top folder that CMake configured \p Folder from, or "".
static std::string sourcesOfCMake(StringRef Folder) {
  auto Cache =
      expectedToOptional(readInputFile((Folder + "/CMakeCache.txt").str()));
  StringRef Rest =
      Cache
          ? (*Cache)->getBuffer().split("CMAKE_HOME_DIRECTORY:INTERNAL=").second
          : "";
  return Rest.empty() ? "" : canonicalPath(Rest.split('\n').first.rtrim());
}

ProjectTree::ProjectTree(StringRef Database,
                         ArrayRef<CompileCommand> Commands) {
  std::string Folder = parent_path(canonicalPath(Database)).str();
  Root = sourcesOfCMake(Folder);
  bool IsBuild = !Root.empty();
  if (!IsBuild) {
    StringRef Common = parent_path(Commands.front().Source);
    for (const CompileCommand &Command : Commands)
      while (!holds(Common, Command.Source))
        Common = parent_path(Common);
    IsBuild = none_of(Commands,
                      [&](const auto &C) { return holds(Folder, C.Source); });
    // Headers often lie beside the sources' folder, and so does the build's.
    StringRef Top = IsBuild && parent_path(Folder) == parent_path(Common)
                        ? parent_path(Folder)
                        : StringRef(Folder);
    Root = !checkoutOf(Common).empty() ? checkoutOf(Common)
           : holds(Top, Common)        ? Top
                                       : Common;
  }
  if (IsBuild && !holds(Folder, Root))
    Build = Folder;
}

std::string ProjectTree::whyForeign(StringRef File) const {
  if (!holds(Root, File))
    return "its file is outside the project in " + Root;
  if (holds(Build, File))
    return "its file is in the build's folder";
  if (StringRef Checkout = checkoutOf(parent_path(File));
      Checkout.size() > Root.size())
    return "its file belongs to another checkout, " + Checkout.str();
  return "";
}

FileDigest scan::digestOf(StringRef Path, StringRef Contents) {
  return {Path.str(), utohexstr(xxh3_64bits(Contents))};
}

FileDigest scan::digestOf(StringRef Path) {
  auto File = expectedToOptional(readInputFile(Path));
  return File ? digestOf(Path, (*File)->getBuffer()) : FileDigest{Path.str()};
}

Error scan::checkUnchanged(ArrayRef<FileDigest> Files) {
  StringMap<std::string> Now;
  for (const FileDigest &File : Files) {
    auto [Entry, IsNew] = Now.try_emplace(File.Path);
    if (IsNew)
      Entry->second = digestOf(File.Path).Hash;
    if (Entry->second != File.Hash)
      return createStringError(quote(File.Path) +
                               " changed during the scan, so nothing was "
                               "written; scan again");
  }
  return Error::success();
}

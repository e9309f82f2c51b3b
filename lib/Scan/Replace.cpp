//===- Replace.cpp - Changes users' files together ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Replace.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <linux/limits.h>
#include <list>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

namespace {

/// New contents that wait beside a file.
class Draft {
public:
  explicit Draft(StringRef Path) : Path(Path) {
    SmallString<16> Ending;
    sys::fs::createUniquePath(".%%%%%%%%.tmp", Ending, /*MakeAbsolute=*/false);
    Temporary = (Path + Ending).str();
  }
  Draft(const Draft &) = delete;
  ~Draft() { discard(Temporary); }

  Error write(StringRef Text);
  Error commit();

private:
  Error failure(const Twine &What) const {
    return createStringError(quote(Path) + " " + What + ": " + sys::StrError());
  }
  Error copyAttributes();

  std::string Path, Temporary;
};

/// An interrupt waits until the files agree with each other.
class SignalsHeld {
public:
  SignalsHeld() {
    sigset_t All;
    sigfillset(&All);
    sigprocmask(SIG_BLOCK, &All, &Before);
  }
  SignalsHeld(const SignalsHeld &) = delete;
  ~SignalsHeld() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

} // namespace

/// A file system that has none gives an empty list.
static StringMap<std::string> attributesOf(const std::string &Path) {
  std::string Names(XATTR_LIST_MAX, 0);
  Names.resize(std::max<ssize_t>(
      listxattr(Path.c_str(), Names.data(), Names.size()), 0));
  StringMap<std::string> Values;
  for (StringRef Name : split(Names, '\0')) {
    std::string Value(XATTR_SIZE_MAX, 0);
    ssize_t Size =
        getxattr(Path.c_str(), Name.str().c_str(), Value.data(), Value.size());
    if (Size >= 0)
      Values[Name] = Value.substr(0, Size);
  }
  return Values;
}

Error Draft::copyAttributes() {
  StringMap<std::string> Wanted = attributesOf(Path),
                         Has = attributesOf(Temporary);
  // Such as an access list that the folder gives to new files.
  for (StringRef Name : Has.keys())
    if (!Wanted.contains(Name) &&
        removexattr(Temporary.c_str(), Name.str().c_str()))
      return failure("would gain the attribute " + Name);
  for (const auto &[Name, Value] : Wanted)
    if ((!Has.contains(Name) || Has[Name] != Value) &&
        setxattr(Temporary.c_str(), Name.str().c_str(), Value.data(),
                 Value.size(), 0))
      return failure("would lose the attribute " + Name);
  return Error::success();
}

Error Draft::write(StringRef Text) {
  struct stat Old;
  if (access(Path.c_str(), W_OK) || stat(Path.c_str(), &Old))
    return failure("cannot be written");
  // Root could, but such a file is meant to be left alone.
  if (!(Old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
    return createStringError(quote(Path) +
                             " is read-only, and cannot be written");
  int File = -1;
  // No one else can read it before it has the original's mode.
  std::error_code EC =
      sys::fs::openFileForWrite(Temporary, File, sys::fs::CD_CreateNew,
                                sys::fs::OF_None, S_IRUSR | S_IWUSR);
  if (!EC) {
    raw_fd_ostream OS(File, /*shouldClose=*/true);
    OS << Text;
    OS.close();
    EC = OS.error();
    OS.clear_error();
  }
  if (EC)
    return createStringError(quote(Path) +
                             " cannot be written: " + EC.message());
  if (chown(Temporary.c_str(), Old.st_uid, Old.st_gid))
    return failure("would lose its owner or group");
  if (Error E = copyAttributes())
    return E;
  return chmod(Temporary.c_str(), Old.st_mode) ? failure("would lose its mode")
                                               : Error::success();
}

Error Draft::commit() {
  return rename(Temporary.c_str(), Path.c_str()) ? failure("cannot be replaced")
                                                 : Error::success();
}

/// Puts the old contents back, and says how that went.
static std::string undo(ArrayRef<EditedFile> Done) {
  std::vector<std::string> Left;
  for (const EditedFile &File : Done)
    if (Draft Back(File.Path);
        errorToBool(Back.write(File.Old)) || errorToBool(Back.commit()))
      Left.push_back(quote(File.Path));
  return Left.empty() ? "no file was changed"
                      : "only " + join(Left, " and ") + " changed";
}

Error scan::replaceFiles(ArrayRef<EditedFile> Files,
                         function_ref<Error()> LastCheck) {
  SignalsHeld Held;
  std::list<Draft> Drafts;
  auto Fail = [&](Error E, size_t Done) {
    Drafts.clear();
    return createStringError(toString(std::move(E)) + "; " +
                             undo(Files.take_front(Done)) + "; use --diff");
  };
  for (const EditedFile &File : Files)
    if (Error E = Drafts.emplace_back(File.Path).write(File.New))
      return Fail(std::move(E), 0);
  if (Error E = LastCheck())
    return E;
  for (auto [Index, Next] : enumerate(Drafts))
    if (Error E = Next.commit())
      return Fail(std::move(E), Index);
  return Error::success();
}

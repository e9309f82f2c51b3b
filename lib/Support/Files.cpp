//===- Files.cpp - Reading and writing whole files ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace subarch;

static constexpr uint64_t MaxFileMiB = 256;

Expected<std::unique_ptr<MemoryBuffer>> subarch::readInputFile(StringRef Path) {
  sys::fs::file_status Status;
  if (!sys::fs::status(Path, Status) && Status.getSize() > MaxFileMiB << 20)
    return createStringError(Path + ": the file is larger than the limit of " +
                             Twine(MaxFileMiB) + " MiB");
  if (is_contained(
          {sys::fs::file_type::character_file, sys::fs::file_type::block_file},
          Status.type()))
    return createStringError(quote(Path) + " is a device; give a file");
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot read " + quote(Path) + ": " +
                             Buffer.getError().message());
  return std::move(*Buffer);
}

bool subarch::isStream(StringRef Path) {
  sys::fs::file_status Status;
  // These are links, even where they lead to a file.
  return Path == "-" || Path.starts_with("/dev/std") ||
         Path.starts_with("/dev/fd/") ||
         (!status(Path, Status) && is_other(Status));
}

bool subarch::isPipe(StringRef Path) {
  return sys::fs::get_file_type(Path) == sys::fs::file_type::fifo_file;
}

std::string subarch::canonicalPath(const Twine &Path) {
  SmallString<128> Result;
  if (sys::fs::real_path(Path, Result)) {
    Result = Path.str();
    consumeError(errorCodeToError(sys::fs::make_absolute(Result)));
    sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return std::string(Result);
}

StringRef subarch::pathBelow(StringRef Folder, StringRef Path) {
  StringRef Rest = Path;
  return Folder.size() > 1 && Rest.consume_front(Folder) &&
                 Rest.consume_front("/")
             ? Rest
             : Path;
}

void subarch::discard(const Twine &Path) {
  if (sys::fs::get_file_type(Path, false) == sys::fs::file_type::regular_file)
    consumeError(errorCodeToError(sys::fs::remove(Path)));
}

static Error flush(raw_fd_ostream &OS, StringRef Path) {
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC ? createFileError(Path == "-" ? "<stdout>" : Path, EC)
            : Error::success();
}

Error subarch::appendToFile(StringRef Path, StringRef Text) {
  std::error_code EC;
  raw_fd_ostream OS(Path, EC, sys::fs::OF_Append);
  if (EC)
    return createFileError(Path, EC);
  OS << Text;
  return flush(OS, Path);
}

Error subarch::writeFile(StringRef Path,
                         function_ref<void(raw_ostream &)> Write) {
  if (isStream(Path)) {
    std::string Text;
    raw_string_ostream OS(Text);
    Write(OS);
    return appendToFile(Path, Text);
  }
  // TempFile would also replace each '%' that the user's path has.
  SmallString<16> Ending;
  sys::fs::createUniquePath(".%%%%%%%%.tmp", Ending, /*MakeAbsolute=*/false);
  std::string Temporary = (Path + Ending).str();
  sys::RemoveFileOnSignal(Temporary);
  FileRemover Remover(Temporary);
  std::error_code EC;
  raw_fd_ostream OS(Temporary, EC, sys::fs::CD_CreateNew);
  if (EC)
    return createFileError(Path, EC);
  Write(OS);
  if (Error E = flush(OS, Path))
    return E;
  EC = sys::fs::rename(Temporary, Path);
  if (EC)
    return createFileError(Path, EC);
  return Error::success();
}

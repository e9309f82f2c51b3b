//===- ScratchFolder.cpp - A private temporary folder ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScratchFolder.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Pattern = "subarch-XXXXXX";

/// A signal handler cannot walk a folder, and jobs may outlive the driver. They
/// all inherit the pipe's other end, so it closes when the last one is gone.
[[noreturn]] static void cleanUpAfter(int Pipe, StringRef Path) {
  for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    std::signal(Signal, SIG_IGN);
  char Byte = 0;
  sys::RetryAfterSignal(-1, read, Pipe, &Byte, 1);
  _exit(sys::fs::remove_directories(Path).value());
}

Error ScratchFolder::enter() {
  SmallString<128> Parent, Made;
  sys::path::system_temp_directory(true, Parent);
  std::error_code EC = sys::fs::make_absolute(Parent);
  Made = Parent;
  sys::path::append(Made, Pattern);
  Made.push_back(0);
  if (!EC && !mkdtemp(Made.data()))
    EC = errnoAsErrorCode();
  if (EC)
    return createStringError("cannot make a temporary folder in " +
                             quote(Parent) + ": " + EC.message() +
                             "; name another place in TMPDIR");
  Path = Made.data();
  Outer = Parent;

  int Ends[2];
  if (setenv("TMPDIR", Path.c_str(), 1) || pipe(Ends))
    return errorCodeToError(errnoAsErrorCode());
  Janitor = fork();
  if (Janitor < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (!Janitor) {
    close(Ends[1]);
    cleanUpAfter(Ends[0], Path);
  }
  close(Ends[0]);
  return Error::success();
}

bool ScratchFolder::holds(StringRef File) {
  StringRef Name = sys::path::filename(sys::path::parent_path(File));
  return Name.size() == Pattern.size() && Name.starts_with(Pattern.rtrim('X'));
}

ScratchFolder::~ScratchFolder() {
  if (Path.empty())
    return;
  setenv("TMPDIR", Outer.c_str(), 1);
  consumeError(errorCodeToError(sys::fs::remove_directories(Path)));
  if (Janitor > 0 && !kill(Janitor, SIGKILL))
    sys::RetryAfterSignal(-1, waitpid, Janitor, nullptr, 0);
}

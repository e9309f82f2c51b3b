//===- PausedJob.cpp - A host job that waits for the targets --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PausedJob.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;

Expected<int> PausedJob::start(const clang::driver::Compilation &C,
                               const clang::driver::Command &Job,
                               JobRequest &Asked) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, Ends) ||
      fcntl(Ends[0], F_SETFD, FD_CLOEXEC))
    return errorCodeToError(errnoAsErrorCode());
  Asked.Host.Pause = Ends[1];
  if (Error E = Asked.write())
    return E;
  Status = std::async(std::launch::async, [&] {
    const clang::driver::Command *Failed = nullptr;
    int Result = C.ExecuteCommand(Job, Failed);
    shutdown(Ends[1], SHUT_RDWR);
    return Result;
  });
  if (char Byte = 0; sys::RetryAfterSignal(-1, read, Ends[0], &Byte, 1) == 1)
    return 0;
  if (int Result = Status.get())
    return Result;
  return createStringError(
      "the host compiler ran no passes; use --subarch-bounds=declared");
}

int PausedJob::resume() {
  send(Ends[0], "", 1, MSG_NOSIGNAL);
  return Status.get();
}

PausedJob::~PausedJob() {
  shutdown(Ends[0], SHUT_WR);
  if (Status.valid())
    Status.wait();
  for_each(Ends, close);
}

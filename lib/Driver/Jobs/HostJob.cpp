//===- HostJob.cpp - A host job that runs around its device jobs ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostJob.h"
#include "DeviceJobs.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace subarch;

bool HostJob::runDeviceJobs() const {
  for (const std::unique_ptr<Command> &Job : DeviceJobs) {
    const Command *Failed = nullptr;
    int Status = C.ExecuteCommand(*Job, Failed);
    if (!Status)
      continue;
    // A group of jobs has reported its own failure.
    if (!DeviceStatus)
      reportFailure(C, *Job, DeviceStatus = Status);
    return false;
  }
  return true;
}

int HostJob::Execute(ArrayRef<std::optional<StringRef>> Redirects,
                     std::string *Message, bool *ExecutionFailed) const {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, Ends) ||
      fcntl(Ends[0], F_SETFD, FD_CLOEXEC)) {
    *Message = sys::StrError();
    *ExecutionFailed = true;
    return -1;
  }
  if (Error E = JobRequests::update(
          JobRequests::pathIn({C, const_cast<HostJob &>(*this)}),
          [&](Request &R) { R.Pause = Ends[1]; })) {
    *Message = toString(std::move(E));
    return 1;
  }
  int Status = 0;
  std::thread Waiter([&] {
    Status = Command::Execute(Redirects, Message, ExecutionFailed);
    shutdown(Ends[1], SHUT_RDWR);
  });

  char Byte = 0;
  bool Reached = sys::RetryAfterSignal(-1, read, Ends[0], &Byte, 1) == 1;
  if (Reached && runDeviceJobs())
    send(Ends[0], &Byte, 1, MSG_NOSIGNAL);
  shutdown(Ends[0], SHUT_WR);
  Waiter.join();
  close(Ends[0]);
  close(Ends[1]);
  if (Reached || Status)
    return Status;
  *Message = "the host compiler ran no passes; use --subarch-bounds=declared";
  *ExecutionFailed = true;
  return -1;
}

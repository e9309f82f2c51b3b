//===- Workers.cpp - A process for each source ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workers.h"
#include "Support/Redirection.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <cstring>
#include <sys/wait.h>

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

static constexpr StringLiteral Result = "/record.json";

[[noreturn]] static void work(const std::string &Folder, size_t Index,
                              SourceRecord &Record, Workers::Work Change) {
  Redirection Output(STDOUT_FILENO), Errors(STDERR_FILENO);
  if (sys::fs::create_directory(Folder) || setenv("TMPDIR", Folder.c_str(), 1))
    _exit(1);
  if (Error E = Change(Index, Folder, Record))
    Record.Problem = toString(std::move(E));
  _exit(errorToBool(Record.write(Folder + Result.str())));
}

static void collect(const std::string &Folder, int Status,
                    SourceRecord &Record) {
  if (WIFSIGNALED(Status))
    Record.Problem = std::string("the process that read it ended: ") +
                     strsignal(WTERMSIG(Status));
  else if (WEXITSTATUS(Status))
    Record.Problem = "the process that read it failed; is TMPDIR's disk full?";
  else if (Error E = SourceRecord::read(Folder + Result.str()).moveInto(Record))
    Record.Problem = toString(std::move(E));
  consumeError(errorCodeToError(sys::fs::remove_directories(Folder)));
}

void Workers::run(StringRef Doing, ArrayRef<SourceRecord *> Records,
                  Work Change) const {
  constexpr StringLiteral ClearLine = "\r\033[K";
  bool ShowsProgress = errs().is_displayed();
  auto FolderOf = [&](size_t Index) {
    return Folder + "/" + std::to_string(Index);
  };
  // If it were ignored, as a parent may arrange, no status could be read.
  std::signal(SIGCHLD, SIG_DFL);
  DenseMap<pid_t, size_t> Running;
  for (size_t Next = 0; Next < Records.size() || !Running.empty();) {
    if (Next < Records.size() && Running.size() < Jobs) {
      pid_t Worker = fork();
      if (!Worker)
        work(FolderOf(Next), Next, *Records[Next], Change);
      if (Worker < 0)
        Records[Next]->Problem =
            "no process can be started: " + sys::StrError();
      else
        Running[Worker] = Next;
      ++Next;
      continue;
    }
    if (ShowsProgress)
      errs() << ClearLine << '[' << Next - Running.size() << '/'
             << Records.size() << "] " << Doing << ' '
             << sys::path::filename(Records[Next - 1]->Source);
    int Status = 0;
    if (auto Done = Running.find(sys::RetryAfterSignal(-1, wait, &Status));
        Done != Running.end()) {
      collect(FolderOf(Done->second), Status, *Records[Done->second]);
      Running.erase(Done);
    }
  }
  if (ShowsProgress)
    errs() << ClearLine;
}

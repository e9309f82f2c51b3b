//===- Runner.cpp - Running the commands of a build -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner.h"
#include "Backend/Clang/ClangSession.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

char CommandFailure::ID;

Runner::Runner(const Arguments &Args)
    : IsDry(Args.has(Opt::DryRun)),
      IsVerbose(Args.has(Opt::DryRun, Opt::Verbose, Opt::Verbose2)),
      Keeps(Args.has(Opt::Keep, Opt::SaveTemps)),
      Folder(Keeps ? Args.value(Opt::KeepDirectory, ".") : "$TMPDIR") {}

void Runner::show(const Twine &Line) const {
  if (IsVerbose)
    errs() << "#$ " << Line << '\n';
}

Error Runner::run(const Words &Command, StringRef Output) const {
  show(forShell(Command));
  if (IsDry)
    return Error::success();
  Expected<int> Status = runProgram(Command);
  if (Status && !*Status)
    return Error::success();
  discard(Output);
  return Status ? make_error<CommandFailure>(*Status) : Status.takeError();
}

Error Runner::runInstead(const Words &Command) const {
  show(forShell(Command));
  return IsDry ? Error::success()
               : becomeProgram(Command.front(), ArrayRef(Command).drop_front());
}

Error Runner::makeFolder() {
  if (IsDry)
    return Error::success();
  if (Keeps)
    return sys::fs::is_directory(Folder)
               ? Error::success()
               : createStringError("there is no folder " + quote(Folder) +
                                   " for --keep-dir; create it");
  if (Error E = Scratch.enter())
    return E;
  Folder = Scratch.path();
  return Error::success();
}

std::string Runner::temporary(const Twine &Stem, const Twine &Ending) {
  std::string Name = (Stem + Ending).str();
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = (Stem + "-" + Twine(Number) + Ending).str();
  return Folder + "/" + Name;
}

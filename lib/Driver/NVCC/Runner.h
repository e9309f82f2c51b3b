//===- Runner.h - Running the commands of a build ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_RUNNER_H
#define SUBARCH_LIB_DRIVER_NVCC_RUNNER_H

#include "Arguments.h"
#include "Support/ScratchFolder.h"
#include "llvm/ADT/StringSet.h"

namespace subarch::nvcc {

/// A command failed, and has said why.
class CommandFailure : public llvm::ErrorInfo<CommandFailure> {
public:
  static char ID;
  explicit CommandFailure(int Status) : Status(Status) {}
  void log(llvm::raw_ostream &OS) const override { OS << "status " << Status; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  int Status;
};

/// Obeys --verbose, --dryrun and --keep.
class Runner {
public:
  explicit Runner(const Arguments &Args);

  bool isDry() const { return IsDry; }
  bool keepsFiles() const { return Keeps; }
  /// Prints a line in nvcc's form, if commands are printed.
  void show(const llvm::Twine &Line) const;
  /// If the command fails, \p Output is removed.
  llvm::Error run(const Words &Command, llvm::StringRef Output = "") const;
  /// Becomes the command, so that it gets this process's signals.
  llvm::Error runInstead(const Words &Command) const;

  /// Call this before temporary().
  llvm::Error makeFolder();
  /// A new path for an intermediate file.
  std::string temporary(const llvm::Twine &Stem, const llvm::Twine &Ending);

private:
  bool IsDry, IsVerbose, Keeps;
  std::string Folder;
  ScratchFolder Scratch;
  llvm::StringSet<> Taken;
};

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_RUNNER_H

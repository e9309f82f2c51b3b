//===- Interception.h - Comes between nvcc's steps --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc takes every step itself, under a profile that makes it find this program
// as ptxas and as fatbinary. A ptxas only notes its command. The last step for
// a source's device code then edits all its PTX, and runs the real programs.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_WRAPPER_INTERCEPTION_H
#define SUBARCH_LIB_DRIVER_WRAPPER_INTERCEPTION_H

#include "Backend/Clang/DriverContext.h"
#include "Backend/NVCC/DryRun.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch::nvcc {

/// The folder that the driver shares with the steps of one run of nvcc.
class Interception {
public:
  explicit Interception(llvm::StringRef Folder) : Folder(Folder) {}

  /// The one that this process is a step of, if \p Program is such a step.
  static std::optional<Interception> ofStep(llvm::StringRef Program);

  /// Fills the folder and sets the environment. \p Steps is the text of \p Run.
  /// Returns the path by which nvcc is to be run.
  llvm::Expected<std::string> prepare(const DryRun &Run, llvm::StringRef Steps,
                                      const Words &OwnFlags,
                                      llvm::StringRef Self) const;

  /// Does the work of ptxas or fatbinary, and returns its status.
  llvm::Expected<int> runStep(DriverContext &Context, Words Command) const;

  /// Has the back end finish the source at \p Index.
  llvm::Expected<int> finish(const DriverContext &Context,
                             const SourceSteps &Source, size_t Index) const;

  /// What nvcc then takes for its own folder.
  std::string mirror() const { return Folder + "/toolkit"; }
  /// The driver holds a lock on this until the launches are read.
  std::string lockOf(size_t Source) const { return file(Source, "lock"); }
  std::string launchesOf(size_t Source) const {
    return file(Source, "host.json");
  }
  /// It exists once the source is finished.
  std::string recordOf(size_t Source) const { return file(Source, "json"); }

private:
  std::string file(size_t Source, const llvm::Twine &Ending) const {
    return (Folder + "/" + llvm::Twine(Source) + "." + Ending).str();
  }

  std::string Folder;
};

/// Why no fact can reach \p Source, or "".
llvm::StringRef whyOutOfReach(const SourceSteps &Source);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_WRAPPER_INTERCEPTION_H

//===- Backend.h - What Subarch asks of a compiler --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A back end reads and builds, and decides nothing. compileSource() carries
// records and measurements from it to Decide, and plans back.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_BACKEND_H
#define SUBARCH_LIB_BACKEND_BACKEND_H

#include "subarch/Decide/Decide.h"

namespace subarch {

/// Compiles one source. A member that fails says why, and returns false.
class Backend {
public:
  virtual ~Backend() = default;

  /// Leaves \p Host empty where the launches are not to be read.
  virtual bool readHost(HostRecord &Host) = 0;
  /// Builds each target from its Current plan, and sets Built. The first time,
  /// it reads a DeviceRecord and gets that plan from planTarget(). No later
  /// build may run the front end. Messages wait for finish().
  virtual void build(llvm::ArrayRef<TargetState *> Targets) = 0;
  /// Measures a build that is thrown away: of \p Trial, or else the stock one.
  virtual Measurement tryOut(const TargetState &Target, const Plan *Trial) = 0;
  /// Prints what the target's tools have said, and the remarks on its plan.
  virtual bool finish(const TargetState &Target) = 0;
  /// Fails if the user's flags make a warning an error.
  virtual bool warn(llvm::ArrayRef<Warning> Warnings) = 0;
  /// Gives the host's code its images, stubs and guards.
  virtual bool writeObject(const Plan &Agreed) = 0;
};

struct CompileGoal {
  /// The last two stop at the record; the last, sooner if there is no kernel.
  enum { Object, Record, Launches } Wants = Object;
  bool MeasuresStock = false;
  bool WholeProgram = false;
};

/// \p Record names the source and its images, and receives the rest.
bool compileSource(Backend &Compiler, const CompileGoal &Goal,
                   SourceRecord &Record);

/// Those of a record's launches that can never succeed.
std::vector<Warning> failingLaunches(const SourceRecord &Record,
                                     bool WholeProgram);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_BACKEND_H

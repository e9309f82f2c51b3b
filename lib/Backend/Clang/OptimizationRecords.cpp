//===- OptimizationRecords.cpp - Keeps every job's remarks ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OptimizationRecords.h"
#include "StepBuilder.h"

using namespace llvm;
using namespace subarch;

void OptimizationRecords::separate(JobEditor Device, const JobEditor &Host) {
  constexpr StringLiteral Flag = "-opt-record-file";
  std::string Path = Device.valueOf(Flag).str();
  if (Path.empty() || Host.valueOf(Flag) != Path)
    return;
  // Only YAML files can be joined.
  if (Device.valueOf("-opt-record-format") == "bitstream")
    return Device.setValue(Flag, withTag(Path, Device.valueOf("-target-cpu")));
  Parts.emplace_back().Whole = Path;
  Device.setValue(Flag, Parts.back().File.path());
}

Error OptimizationRecords::merge() const {
  for (const Part &P : Parts)
    if (Error E = appendToFile(P.Whole, P.File.read()))
      return E;
  return Error::success();
}

//===- OpenMPLaunches.cpp - OpenMP's clauses ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/OpenMPLaunches.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace subarch;

static Dim3 sizesIn(Value &Array) {
  Dim3 Sizes = {};
  for (unsigned Axis = 0; Axis < Sizes.size(); ++Axis)
    if (auto *N =
            dyn_cast_or_null<ConstantInt>(FindInsertedValue(&Array, Axis)))
      // An axis that a clause leaves out is passed as 0, and runs as 1.
      Sizes[Axis] =
          N->isNegative() ? 0 : std::max<uint64_t>(N->getZExtValue(), Axis > 0);
  return Sizes;
}

/// The runtime's structure has two such arrays, for teams and then threads.
static std::optional<OpenMPLaunch> readLaunch(const CallBase &Call) {
  std::map<uint64_t, Dim3> ByOffset;
  const DataLayout &Layout = Call.getDataLayout();
  Type *Sizes = ArrayType::get(Type::getInt32Ty(Call.getContext()), 3);
  for (const Instruction *I = &Call; I; I = I->getPrevNode()) {
    auto *Store = dyn_cast<StoreInst>(I);
    if (APInt Offset(Layout.getIndexSizeInBits(0), 0);
        Store && Store->getValueOperand()->getType() == Sizes &&
        Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
            Layout, Offset, true) == Call.getArgOperand(5))
      ByOffset.try_emplace(Offset.getZExtValue(),
                           sizesIn(*Store->getOperand(0)));
  }
  if (ByOffset.size() != 2)
    return std::nullopt;
  return OpenMPLaunch{ByOffset.begin()->second, ByOffset.rbegin()->second};
}

StringMap<OpenMPLaunch> subarch::findOpenMPLaunches(const Module &Host) {
  StringMap<OpenMPLaunch> Launches;
  const Function *Runtime = Host.getFunction("__tgt_target_kernel");
  if (!Runtime || Runtime->arg_size() != 6)
    return Launches;
  for (const User *U : Runtime->users()) {
    auto *Call = dyn_cast<CallBase>(U);
    StringRef Name = Call ? Call->getArgOperand(4)->getName() : "";
    if (!Name.consume_front(".") || !Name.consume_back(".region_id"))
      continue;
    // A constructor's body is emitted twice, but with the same clauses.
    OpenMPLaunch Launch = readLaunch(*Call).value_or(OpenMPLaunch());
    OpenMPLaunch &Known = Launches.try_emplace(Name, Launch).first->second;
    if (Known.Teams != Launch.Teams || Known.Threads != Launch.Threads)
      Known = {};
  }
  return Launches;
}

LaunchFacts subarch::factsOf(const OpenMPLaunch &Launch,
                             const Function &Kernel) {
  LaunchFacts Facts;
  Facts.Origins = FromSource;
  // Only a bare region runs as it is asked to, and on more than one axis.
  if (Kernel.getParent()->getNamedGlobal(
          (Kernel.getName() + "_kernel_environment").str())) {
    Facts.Block[1] = Facts.Block[2] = Facts.Grid[1] = Facts.Grid[2] =
        Interval::exactly(1);
    if (Launch.Teams[0])
      Facts.Grid[0].Max = Launch.Teams[0];
    return Facts;
  }
  Facts.Origins = FromLaunches;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (Launch.Threads[Axis])
      Facts.Block[Axis] = Interval::exactly(Launch.Threads[Axis]);
    // The runtime may cut a grid down to its own limit.
    if (Launch.Teams[Axis])
      Facts.Grid[Axis].Max = Launch.Teams[Axis];
  }
  return Facts;
}

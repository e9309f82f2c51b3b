//===- Planning.h - The parts of a plan -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DECIDE_PLANNING_H
#define SUBARCH_LIB_DECIDE_PLANNING_H

#include "subarch/Decide/Decide.h"

namespace subarch {

enum class Identity { PrivateStub, Copy };

/// Why the kernel may not get a private stub or a copy. Both give it a second
/// handle, and may run it from another image than the stock program would.
/// Attributes belong to a handle, variables to an image, and the answers of
/// occupancy queries to one piece of machine code. So either is allowed only
/// where nothing can tell.
Obstacle whyNoSecondIdentity(Identity Kind, const KernelEntry &Entry,
                             const DeviceKernel &K, uint32_t DefaultShared,
                             llvm::StringRef OtherTarget);

/// Whether \p K reads a size or an integer of which \p Narrower says more.
bool gainsFrom(const DeviceKernel &K, const LaunchFacts &Narrower,
               const LaunchFacts &Wider);

/// Whether \p K is to learn what \p Host says of its arguments.
bool mayFixArguments(const DeviceKernel &K, const KernelEntry &Host);

/// The machine code of \p Symbol, if its spills are known too; or null.
const Resources *findCode(const Measurement &M, const std::string &Symbol);

/// Why there is none, unless that is no reason to doubt \p K or its copies.
Obstacle whyUnmeasured(const Measurement &M, const KernelPlan &K);

void planCopies(const DeviceKernel &K, const llvm::StringSet<> &Taken,
                const Circumstances &Given, KernelPlan &P);

/// Settles the copies of a kernel that has lost its proof for \p Cause.
void replanCopies(KernelPlan &K, const Obstacle &Cause);

/// Judges the copies by their machine code, and keeps those that every target
/// has. \p IsStale says for each target whether it must be built again.
void reviseCopies(llvm::MutableArrayRef<TargetState> Targets,
                  llvm::MutableArrayRef<bool> IsStale);

/// A clause on what a copy's code gains over its original's, or "".
std::string describeGain(const Cost &New, const Cost &Old);

} // namespace subarch

#endif // SUBARCH_LIB_DECIDE_PLANNING_H

//===- SecondIdentity.h - May a kernel be known twice? ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A private stub and a copy both give a kernel a second handle, and may run it
// from another image than stock clang's program would. Attributes belong to a
// handle, variables to an image, and the answers of occupancy queries to one
// piece of machine code. So either is allowed only where nothing can tell.
//
// Every target of an object must agree. The driver builds a target again if it
// used a private stub that another refused, and a guard launches only the
// copies that all targets made.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_SECONDIDENTITY_H
#define SUBARCH_LIB_TRANSFORMS_SECONDIDENTITY_H

#include "subarch/Analysis/Device/DeviceEffects.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

enum class Identity { PrivateStub, Copy };

/// What is known of a kernel on one target. Where there is no device code to
/// read, as in subarch-launches, that part says nothing.
struct IdentityEvidence {
  Effects Code;
  bool HasCluster = false;
  /// The dynamic shared memory that needs no setting.
  uint32_t DefaultShared = 0;
  /// A target of the object that Subarch has no say in, or "".
  llvm::StringRef OtherTarget;
};

/// Why the kernel may not get a private stub or a copy.
Obstacle whyNoSecondIdentity(Identity Kind, const KernelEntry &Entry,
                             const IdentityEvidence &Evidence);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_SECONDIDENTITY_H

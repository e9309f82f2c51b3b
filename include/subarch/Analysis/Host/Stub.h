//===- Stub.h - The launch inside a host stub -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stub is the host function that <<<>>> calls. It pops the launch's
// configuration and passes it, with the addresses of its own parameters, to the
// runtime.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_STUB_H
#define SUBARCH_ANALYSIS_HOST_STUB_H

#include "subarch/Analysis/Host/HostKernels.h"
#include "subarch/Facts/Profile.h"
#include "llvm/IR/IRBuilder.h"

namespace subarch {

/// Positions among the sizes that unpackSizes() yields.
enum SizeIndex : unsigned { GridSizes = 0, BlockSizes = 3, SharedSize = 6 };

/// Unpacks the grid and block that start at argument \p First, as six i32, and
/// the shared memory that comes \p Gap arguments after them, as an i64. Fails
/// on a calling convention that it does not know.
bool unpackSizes(llvm::IRBuilder<> &B, llvm::CallBase &Call, unsigned First,
                 unsigned Gap, llvm::SmallVectorImpl<llvm::Value *> &Sizes);

/// Emits the test that the i32 \p Size is in \p Allowed.
llvm::Value *createContains(llvm::IRBuilder<> &B, Interval Allowed,
                            llvm::Value *Size);

/// The same for a signed number of any width. \p Allowed must fit its type.
llvm::Value *createContains(llvm::IRBuilder<> &B, ValueRange Allowed,
                            llvm::Value *N);

/// An integer or a pointer that the kernel gets, as a parameter or a field.
struct StubValue {
  LaunchValue Value;
  bool IsField = false;
  /// The stub's parameter that brings it, if that is known.
  const llvm::Argument *Source = nullptr;
  /// Its place in bytes within that parameter, or in what a byval one holds.
  unsigned OffsetInSource = 0;
};

/// A stub as Clang's front end writes it.
struct StubBody {
  /// The call of cudaLaunchKernel or hipLaunchKernel.
  llvm::CallBase *Launch = nullptr;
  unsigned ParameterCount = 0;
  /// The integer parameters come first, as in a profile.
  llvm::SmallVector<StubValue> Values;

  /// Nothing for a stub of any other form.
  static std::optional<StubBody> read(const HostKernel &K);

  Profile::Key profileKey(const HostKernel &K) const;
  /// The last part of that key, such as "(_,i32)".
  std::string profileParameters() const;
};

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_STUB_H

//===- CUDAJobs.h - NVIDIA targets that clang cannot say --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang has no name for an f target, for PTX alone, or for code built from an
// older architecture's PTX. It is given a stand-in, and its jobs are corrected.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_CUDAJOBS_H
#define SUBARCH_LIB_BACKEND_CLANG_CUDAJOBS_H

#include "Steps.h"
#include "clang/Driver/Compilation.h"

namespace subarch {

/// As Toolkits::CUDAVersion counts.
inline constexpr unsigned CUDA13 = 130;

/// The name under which clang is to build \p T, one of \p Targets.
std::string nameForClang(const Target &T, const TargetList &Targets,
                         const Toolchain &Tools);

llvm::Error editCUDAJobs(clang::driver::Compilation &C,
                         const DriverContext &Context, const Step &S);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_CUDAJOBS_H

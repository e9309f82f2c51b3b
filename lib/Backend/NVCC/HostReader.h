//===- HostReader.h - Reads the launches of nvcc's source -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_HOSTREADER_H
#define SUBARCH_LIB_BACKEND_NVCC_HOSTREADER_H

#include "Backend/Clang/DriverContext.h"
#include "DryRun.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch::nvcc {

/// The launches and the kernels' places, under clang's symbols; or a Problem.
/// Clang runs in this process, and may crash it.
SourceRecord readLaunches(const DriverContext &Context, const DryRun &Run,
                          const SourceSteps &Source);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_HOSTREADER_H

//===- HostParse.h - Reads a source's host code -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_HOSTPARSE_H
#define SUBARCH_LIB_SCAN_HOSTPARSE_H

#include "Compiler.h"
#include "Tree.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch::scan {

/// Gives \p Record its launches, and the declarations of its kernels.
/// With \p ToEdit, it also reads what other configurations could launch.
llvm::Error parseHost(const Compiler &C, const Installation &Tree,
                      SourceRecord &Record, const ProjectTree *ToEdit);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_HOSTPARSE_H

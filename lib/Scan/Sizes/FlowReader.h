//===- FlowReader.h - Reading a source's SizeFlow ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_SIZES_FLOWREADER_H
#define SUBARCH_LIB_SCAN_SIZES_FLOWREADER_H

#include "subarch/Model/SizeFlow.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"

namespace subarch::scan {

/// \p Functions are those that have code, kernels included. \p Kernels has each
/// kernel's symbol, by that of its stub. \p Source sets static functions apart.
SizeFlow readSizeFlow(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                      const llvm::StringMap<std::string> &Kernels,
                      llvm::StringRef Source);

/// Adds those of \p Kernel and of what it calls.
void findHazards(const clang::FunctionDecl &Kernel, llvm::StringRef Symbol,
                 std::vector<Hazard> &Found);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_SIZES_FLOWREADER_H

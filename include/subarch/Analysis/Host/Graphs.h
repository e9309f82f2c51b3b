//===- Graphs.h - What may change a captured launch -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_GRAPHS_H
#define SUBARCH_ANALYSIS_HOST_GRAPHS_H

#include "llvm/IR/Module.h"

namespace subarch {

/// Whether \p Symbol is a runtime's function for graphs, on the host or the
/// device, that is not known to leave kernel nodes as they were captured.
bool mayEditGraph(llvm::StringRef Symbol);

/// Whether \p Symbol finds or loads code at run time, which may be such a
/// function.
bool mayLoadCode(llvm::StringRef Symbol);

/// A function that \p M uses and of which \p Test holds, if any.
const llvm::Function *findUse(const llvm::Module &M,
                              bool (*Test)(llvm::StringRef));

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_GRAPHS_H

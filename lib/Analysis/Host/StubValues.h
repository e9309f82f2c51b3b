//===- StubValues.h - The values in a kernel's arguments --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_STUBVALUES_H
#define SUBARCH_LIB_ANALYSIS_HOST_STUBVALUES_H

#include "subarch/Analysis/Host/Stub.h"

namespace subarch {

/// Adds the pointer or the fields in \p Slot, from which the runtime reads the
/// kernel's parameter \p Index.
void addValuesIn(llvm::Value &Slot, unsigned Index,
                 const llvm::DataLayout &Layout,
                 llvm::SmallVectorImpl<StubValue> &Values);

/// Replaces \p Call of a stub with one that also has each field as an operand,
/// which LLVM's passes then simplify. Only for a module that is never compiled.
void exposeFields(llvm::CallBase &Call, const StubBody &Stub);

/// For each value of \p Stub, the operand of \p Call that has it, or null.
llvm::SmallVector<llvm::Use *> operandsOf(llvm::CallBase &Call,
                                          const StubBody &Stub);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_STUBVALUES_H

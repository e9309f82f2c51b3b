//===- Directives.h - States facts as each vendor does ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A directive is what tells a back end and a runtime about a kernel's launches:
// .reqntid and its relatives in PTX, or attributes and metadata on AMD.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_DIRECTIVES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_DIRECTIVES_H

#include "KernelFacts.h"
#include "subarch/Analysis/Device/DeviceEffects.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Transforms/Device/Bounds.h"
#include <memory>

namespace subarch {

class DirectiveWriter {
public:
  static std::unique_ptr<DirectiveWriter> create(llvm::Module &M,
                                                 const DeviceModule &Device,
                                                 const BoundsOptions &Options);
  virtual ~DirectiveWriter() = default;

  /// Notes the directives for the kernel's facts, keeping any cap on its
  /// registers. LLVM would learn from them, so they are only stated later.
  virtual void write(const KernelFacts &Kernel) = 0;
  /// Call this once, after the last kernel.
  virtual void finish() {}
};

/// States the directives that were noted.
void stateDeferredDirectives(llvm::Module &M);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_DIRECTIVES_H

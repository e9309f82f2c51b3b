//===- Directives.h - States facts as each vendor does ----------*- C++ -*-===//

#ifndef SUBARCH_LIB_TRANSFORMS_DIRECTIVES_H
#define SUBARCH_LIB_TRANSFORMS_DIRECTIVES_H

#include "subarch/Analysis/DeviceModule.h"
#include <memory>

namespace subarch {

class DirectiveWriter {
public:
  static std::unique_ptr<DirectiveWriter> create(llvm::Module &M,
                                                 const DeviceModule &Device);
  virtual ~DirectiveWriter() = default;

  /// \p Facts must include what the kernel declares. Without \p BoundThreads,
  /// the thread count is stated only where that costs nothing.
  virtual void write(llvm::Function &Kernel, const Arch &A,
                     const LaunchFacts &Facts, bool BoundThreads) = 0;
  /// Call this once, after the last kernel.
  virtual void finish() {}
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DIRECTIVES_H

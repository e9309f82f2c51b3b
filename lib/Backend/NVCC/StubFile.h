//===- StubFile.h - nvcc's stubs for the host -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// cicc writes *.cudafe1.stub.c, which launches and registers each kernel.
// The host's code, from cudafe++, includes it at its end.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_STUBFILE_H
#define SUBARCH_LIB_BACKEND_NVCC_STUBFILE_H

#include "DryRun.h"
#include "subarch/Transforms/Host/Foreign.h"

namespace subarch::nvcc {

class StubFile {
public:
  struct Kernel {
    std::string Symbol;
    /// The expression for its handle.
    std::string Handle;
    /// The definition of its stub, up to the last parameter.
    std::string Signature;
    /// The variable with the image's handle, and where its registration ends.
    std::string Image;
    size_t End = 0;

    bool takesPointer(unsigned Index) const;
    /// Sets what concerns linking.
    void describe(const SourceSteps &Source, ForeignKernel &To) const;
  };

  /// An error says why the file can have no hooks.
  static llvm::Expected<StubFile> read(const SourceSteps &Source);

  /// Adds the assembly of hooksInAssembly(), which has the same kernels.
  llvm::Error write(llvm::StringRef Hooks) const;

  std::vector<Kernel> Kernels;

private:
  std::string Path, Text;
};

/// Has the host's code at \p Path call the runtime through the hooks.
llvm::Error redirectCalls(llvm::StringRef Path);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_STUBFILE_H

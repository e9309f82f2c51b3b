//===- DeviceCode.h - One module, ready to run ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_DEVICECODE_H
#define SUBARCH_TEST_TOOLS_STANDIN_DEVICECODE_H

#include "subarch/Arch/Arch.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <memory>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace standin {

/// What a kernel's directives ask of a launch. Zeros ask nothing.
struct KernelDirectives {
  uint32_t MaxThreads = 0;
  subarch::Dim3 Block = {};
  subarch::Dim3 Cluster = {};
};

/// It has its own device variables, as an image does.
class DeviceCode {
public:
  /// Takes bitcode or text. Nothing is compiled until something is looked up.
  explicit DeviceCode(llvm::MemoryBufferRef IR);
  ~DeviceCode();

  using Entry = void (*)(void **Arguments);
  Entry entry(llvm::StringRef Kernel);
  void *variable(llvm::StringRef Name);
  /// Lets kernels call `extern "C" void record(long)`.
  void defineRecord(void (*Record)(int64_t));

  /// Null for a module with no kernel.
  const subarch::Arch *Processor = nullptr;
  unsigned WarpSize = 0;
  /// Where dynamic shared memory starts.
  size_t StaticShared = 0;
  llvm::StringMap<KernelDirectives> Kernels;

private:
  std::unique_ptr<llvm::orc::LLJIT> JIT;
};

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_DEVICECODE_H

//===- Runtime.h - A CUDA and HIP runtime on the CPU ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   subarch-clang++ -fpass-plugin=libKeepIR.so -c app.cu
//   clang++ app.o libStandIn.so && ./a.out
//
// It links with a program's real host objects, and runs each launched kernel's
// optimized IR. Like the real runtimes, it keeps attributes by handle and
// variables by image, and takes residency from the registers of the machine code.
// A function that it lacks fails the link. Only one host thread may use it.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_RUNTIME_H
#define SUBARCH_TEST_TOOLS_STANDIN_RUNTIME_H

#include "DeviceCode.h"
#include "subarch/Binary/Resources.h"
#include "llvm/Support/JSON.h"

namespace standin {

/// The values of cudaError_t, which hipError_t shares.
enum Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidConfiguration = 9,
  InvalidSymbol = 13,
  InvalidDeviceFunction = 98,
  OutOfResources = 701,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
};

/// Keeps a failure for cudaGetLastError, and returns \p Result.
Status note(Status Result);

/// Few, so that a grid that fills the GPU is small.
inline constexpr unsigned Multiprocessors = 2;

/// The code of one fat binary, for the GPU that STAND_IN_GPU names or else for
/// its first.
class Image {
public:
  Image(unsigned Number, llvm::StringRef Bytes)
      : Number(Number), Bytes(Bytes) {}

  DeviceCode &code();
  const subarch::Resources &resources(const std::string &Kernel);

  const unsigned Number;
  /// Whether it was compiled with -fgpu-rdc.
  bool IsLinked = false;

private:
  llvm::StringRef Bytes;
  std::unique_ptr<DeviceCode> Code;
  subarch::ResourceMap Resources;
};

/// What a host address stands for. Its first registration wins.
struct Symbol {
  Image *Owner;
  std::string Name;
  /// Of a variable.
  size_t Size = 0;
  /// What cudaFuncSetAttribute has set.
  std::optional<uint32_t> MaxDynamicShared;
  subarch::Dim3 Cluster = {1, 1, 1};
};

/// Null if nothing is registered at \p Address.
Symbol *findSymbol(const void *Address);

/// Appends a line to the file that STAND_IN_LOG names, or to launches.jsonl.
void writeLog(std::initializer_list<llvm::json::Object::KV> Entry);

} // namespace standin

/// Gives a function of the CUDA runtime its name in HIP too.
#define ALSO_AS(Alias, Name) decltype(Name) Alias __attribute__((alias(#Name)))
#define ALSO_IN_HIP(Name) ALSO_AS(hip##Name, cuda##Name)

#endif // SUBARCH_TEST_TOOLS_STANDIN_RUNTIME_H

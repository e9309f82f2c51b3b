//===- Dialects.cpp - What a variable or a flag implies -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialects.h"

using namespace llvm;
using namespace subarch;

ArrayRef<Dialect> subarch::allDialects() {
  constexpr unsigned Spaces = Dialect::TakesSpaces;
  static constexpr Dialect Table[] = {
      {"CMAKE_CUDA_ARCHITECTURES", Vendor::NVIDIA, Spaces},
      {"CUDAARCHS", Vendor::NVIDIA, Spaces},
      {"TORCH_CUDA_ARCH_LIST", Vendor::NVIDIA, Spaces | Dialect::FamilyHasPTX},
      {"cuda_arch", Vendor::NVIDIA, Spaces},
      {"--with-cuda-arch", Vendor::NVIDIA, Dialect::NumberIsCode},
      {"--cuda-include-ptx", Vendor::NVIDIA, Dialect::OnlyPTX},
      {"AMDGPU_TARGETS", Vendor::AMD, Spaces},
      {"CMAKE_HIP_ARCHITECTURES", Vendor::AMD, Spaces},
      {"GPU_TARGETS", Vendor::AMD, Spaces},
      {"HCC_AMDGPU_TARGET", Vendor::AMD, Spaces},
      {"HSA_OVERRIDE_GFX_VERSION", Vendor::AMD},
      {"PYTORCH_ROCM_ARCH", Vendor::AMD, Spaces},
      {"amdgpu_target", Vendor::AMD, Spaces},
      {"--amdgpu-target", Vendor::AMD},
      {"--with-hip-arch", Vendor::AMD},
      {"KOKKOS_ARCH", std::nullopt, Dialect::Kokkos},
      {"--cuda-gpu-arch"},
      {"--offload-arch"},
      {"--target-subarchs"},
      {"-mtriple"}};
  return Table;
}

const Dialect *subarch::findDialect(StringRef Key) {
  Key = Key.split(':').first;
  Key.consume_front("-D");
  const Dialect *Found = find_if(allDialects(), [&](const Dialect &D) {
    return Key.equals_insensitive(D.Key);
  });
  return Found == allDialects().end() ? nullptr : Found;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a CUDA kernel source keep its #include when it is compiled as HIP.
#include <hip/hip_runtime.h>

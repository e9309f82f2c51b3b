// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a kernel source keep its #include under --subarch-freestanding.
#include "subarch_gpu.h"

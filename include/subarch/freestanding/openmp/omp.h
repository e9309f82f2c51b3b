// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// subarch-nvcc names the header of another LLVM release's runtime.
#include __SUBARCH_OMP_H__

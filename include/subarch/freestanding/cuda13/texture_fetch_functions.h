// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang 21 and older include this header, which CUDA 13 no longer has.

//===- subarch_nvcc_host.h - nvcc's built-ins for the host ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_NVCC_HOST_H
#define SUBARCH_NVCC_HOST_H

// nvcc includes these unasked. math.h has isfinite outside namespace std.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Clang has these for the device alone.
#define SUBARCH_MIN_MAX(MIN, MAX, RESULT, LEFT, RIGHT)                         \
  static inline __host__ RESULT MIN(LEFT __a, RIGHT __b) {                     \
    return (RESULT)__a < (RESULT)__b ? (RESULT)__a : (RESULT)__b;              \
  }                                                                            \
  static inline __host__ RESULT MAX(LEFT __a, RIGHT __b) {                     \
    return (RESULT)__a > (RESULT)__b ? (RESULT)__a : (RESULT)__b;              \
  }
#define SUBARCH_INTEGERS(TYPE)                                                 \
  SUBARCH_MIN_MAX(min, max, TYPE, TYPE, TYPE)                                  \
  SUBARCH_MIN_MAX(min, max, unsigned TYPE, unsigned TYPE, TYPE)                \
  SUBARCH_MIN_MAX(min, max, unsigned TYPE, TYPE, unsigned TYPE)                \
  SUBARCH_MIN_MAX(min, max, unsigned TYPE, unsigned TYPE, unsigned TYPE)
#define SUBARCH_FLOATS(SUFFIX, RESULT, LEFT, RIGHT)                            \
  static inline __host__ RESULT min(LEFT __a, RIGHT __b) {                     \
    return __builtin_fmin##SUFFIX(__a, __b);                                   \
  }                                                                            \
  static inline __host__ RESULT max(LEFT __a, RIGHT __b) {                     \
    return __builtin_fmax##SUFFIX(__a, __b);                                   \
  }

SUBARCH_INTEGERS(int)
SUBARCH_INTEGERS(long)
SUBARCH_INTEGERS(long long)
SUBARCH_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
SUBARCH_MIN_MAX(llmin, llmax, long long, long long, long long)
SUBARCH_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long,
                unsigned long long)
SUBARCH_FLOATS(f, float, float, float)
SUBARCH_FLOATS(, double, float, double)
SUBARCH_FLOATS(, double, double, float)
SUBARCH_FLOATS(, double, double, double)

#undef SUBARCH_MIN_MAX
#undef SUBARCH_INTEGERS
#undef SUBARCH_FLOATS

#endif // SUBARCH_NVCC_HOST_H

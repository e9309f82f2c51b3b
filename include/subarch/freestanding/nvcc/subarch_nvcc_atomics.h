//===- subarch_nvcc_atomics.h - nvcc's built-in atomics ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each operation is a relaxed instruction, with fences around it for its order.
// They are written in PTX, since what LLVM makes of an order or a scope differs
// between its releases.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_NVCC_ATOMICS_H
#define SUBARCH_NVCC_ATOMICS_H

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700

#if __CUDA_ARCH__ >= 900
#define SUBARCH_CLUSTER ".cluster"
#else
#define SUBARCH_CLUSTER ".gpu"
#endif
#define SUBARCH_SCOPED(OPERATION, ...)                                         \
  if (__scope <= __NV_THREAD_SCOPE_BLOCK)                                      \
    __asm__ __volatile__(OPERATION ".cta" __VA_ARGS__ : "memory");             \
  else if (__scope == __NV_THREAD_SCOPE_CLUSTER)                               \
    __asm__ __volatile__(OPERATION SUBARCH_CLUSTER __VA_ARGS__ : "memory");    \
  else if (__scope == __NV_THREAD_SCOPE_DEVICE)                                \
    __asm__ __volatile__(OPERATION ".gpu" __VA_ARGS__ : "memory");             \
  else                                                                         \
    __asm__ __volatile__(OPERATION ".sys" __VA_ARGS__ : "memory")
#define SUBARCH_ATOMIC static __device__ __forceinline__
#define SUBARCH_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM

SUBARCH_ATOMIC void __nv_atomic_thread_fence(SUBARCH_ORDER) {
  if (__order == __NV_ATOMIC_SEQ_CST) {
    SUBARCH_SCOPED("fence.sc", ";" : :);
  } else if (__order != __NV_ATOMIC_RELAXED) {
    SUBARCH_SCOPED("fence.acq_rel", ";" : :);
  }
}

/// Its lifetime encloses the relaxed instruction.
struct __subarch_fences {
  int __order, __scope;
  __device__ __forceinline__ __subarch_fences(int __order, int __scope)
      : __order(__order), __scope(__scope) {
    if (__order >= __NV_ATOMIC_RELEASE)
      __nv_atomic_thread_fence(__order, __scope);
  }
  __device__ __forceinline__ ~__subarch_fences() {
    if (__order != __NV_ATOMIC_RELAXED && __order != __NV_ATOMIC_RELEASE)
      __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __scope);
  }
};

/// The instructions for any type of that many bytes.
template <int> struct __subarch_word;
#define SUBARCH_WORD(BYTES, TYPE, BITS, REGISTER, ...)                         \
  template <> struct __subarch_word<BYTES> {                                   \
    typedef TYPE __type;                                                       \
    SUBARCH_ATOMIC TYPE __load(const volatile void *__p, int __scope) {        \
      TYPE __old;                                                              \
      SUBARCH_SCOPED("ld.relaxed",                                             \
                     BITS " %0, [%1];" : "=" REGISTER(__old) : "l"(__p));      \
      return __old;                                                            \
    }                                                                          \
    SUBARCH_ATOMIC void __store(volatile void *__p, TYPE __new, int __scope) { \
      SUBARCH_SCOPED("st.relaxed", BITS " [%0], %1;" : : "l"(__p),             \
                     REGISTER(__new));                                         \
    }                                                                          \
    __VA_ARGS__                                                                \
  };
#define SUBARCH_SWAP(BITS, REGISTER)                                           \
  SUBARCH_ATOMIC __type __swap(volatile void *__p, __type __new,               \
                               int __scope) {                                  \
    SUBARCH_SCOPED("atom.relaxed",                                             \
                   ".exch" BITS                                                \
                   " %0, [%1], %0;" : "+" REGISTER(__new) : "l"(__p));         \
    return __new;                                                              \
  }
#define SUBARCH_SWAP_IF(BITS, REGISTER)                                        \
  SUBARCH_ATOMIC __type __swap_if(volatile void *__p, __type __old,            \
                                  __type __new, int __scope) {                 \
    SUBARCH_SCOPED("atom.relaxed",                                             \
                   ".cas" BITS                                                 \
                   " %0, [%1], %0, %2;" : "+" REGISTER(__old) : "l"(__p),      \
                   REGISTER(__new));                                           \
    return __old;                                                              \
  }
SUBARCH_WORD(1, unsigned short, ".b8", "h", )
SUBARCH_WORD(2, unsigned short, ".b16", "h", SUBARCH_SWAP_IF(".b16", "h"))
SUBARCH_WORD(4, unsigned, ".b32", "r",
             SUBARCH_SWAP(".b32", "r") SUBARCH_SWAP_IF(".b32", "r"))
SUBARCH_WORD(8, unsigned long long, ".b64", "l",
             SUBARCH_SWAP(".b64", "l") SUBARCH_SWAP_IF(".b64", "l"))

/// A value of the type, and its bits.
template <class _Tp> struct __subarch_atom : __subarch_word<sizeof(_Tp)> {
  typedef __remove_cv(_Tp) __value;
  typedef typename __subarch_word<sizeof(_Tp)>::__type __bits;
  SUBARCH_ATOMIC __bits __in(const __value &__v) {
    __bits __b = 0;
    __builtin_memcpy(&__b, __builtin_addressof(__v), sizeof(_Tp));
    return __b;
  }
  SUBARCH_ATOMIC __value __out(__bits __b) {
    char __bytes[sizeof(_Tp)];
    __builtin_memcpy(__bytes, &__b, sizeof(_Tp));
    return __builtin_bit_cast(__value, __bytes);
  }
};
#define SUBARCH_GENERIC template <class _Tp, class _Ap = __subarch_atom<_Tp>>
#define SUBARCH_VALUE typename _Ap::__value

SUBARCH_GENERIC SUBARCH_ATOMIC SUBARCH_VALUE __nv_atomic_load_n(_Tp *__p,
                                                                SUBARCH_ORDER) {
  __subarch_fences __f(__order, __scope);
  return _Ap::__out(_Ap::__load(__p, __scope));
}
SUBARCH_GENERIC SUBARCH_ATOMIC void
__nv_atomic_store_n(_Tp *__p, SUBARCH_VALUE __new, SUBARCH_ORDER) {
  __subarch_fences __f(__order, __scope);
  _Ap::__store(__p, _Ap::__in(__new), __scope);
}
SUBARCH_GENERIC SUBARCH_ATOMIC SUBARCH_VALUE
__nv_atomic_exchange_n(_Tp *__p, SUBARCH_VALUE __new, SUBARCH_ORDER) {
  __subarch_fences __f(__order, __scope);
  return _Ap::__out(_Ap::__swap(__p, _Ap::__in(__new), __scope));
}
SUBARCH_GENERIC SUBARCH_ATOMIC bool
__nv_atomic_compare_exchange_n(_Tp *__p, SUBARCH_VALUE *__expected,
                               SUBARCH_VALUE __new, bool, int __success,
                               SUBARCH_ORDER) {
  // The strongest order serves for any two.
  __subarch_fences __f(__order == __NV_ATOMIC_RELAXED ? __success
                                                      : __NV_ATOMIC_SEQ_CST,
                       __scope);
  auto __wanted = _Ap::__in(*__expected);
  auto __old = _Ap::__swap_if(__p, __wanted, _Ap::__in(__new), __scope);
  if (__old != __wanted)
    *__expected = _Ap::__out(__old);
  return __old == __wanted;
}

SUBARCH_GENERIC SUBARCH_ATOMIC void
__nv_atomic_load(_Tp *__p, SUBARCH_VALUE *__old, SUBARCH_ORDER) {
  *__old = __nv_atomic_load_n(__p, __order, __scope);
}
SUBARCH_GENERIC SUBARCH_ATOMIC void
__nv_atomic_store(_Tp *__p, const SUBARCH_VALUE *__new, SUBARCH_ORDER) {
  __nv_atomic_store_n(__p, *__new, __order, __scope);
}
SUBARCH_GENERIC SUBARCH_ATOMIC void
__nv_atomic_exchange(_Tp *__p, const SUBARCH_VALUE *__new, SUBARCH_VALUE *__old,
                     SUBARCH_ORDER) {
  *__old = __nv_atomic_exchange_n(__p, *__new, __order, __scope);
}
SUBARCH_GENERIC SUBARCH_ATOMIC bool
__nv_atomic_compare_exchange(_Tp *__p, SUBARCH_VALUE *__expected,
                             const SUBARCH_VALUE *__new, bool __weak,
                             int __success, SUBARCH_ORDER) {
  return __nv_atomic_compare_exchange_n(__p, __expected, *__new, __weak,
                                        __success, __order, __scope);
}

#define SUBARCH_UPDATE(NAME, OPERATION, OPERAND, TYPE, REGISTER)               \
  SUBARCH_ATOMIC TYPE __nv_atomic_fetch_##NAME(volatile TYPE *__p, TYPE __v,   \
                                               SUBARCH_ORDER) {                \
    __subarch_fences __f(__order, __scope);                                    \
    __v = OPERAND;                                                             \
    SUBARCH_SCOPED("atom.relaxed",                                             \
                   OPERATION " %0, [%1], %0;" : "+" REGISTER(__v) : "l"(__p)); \
    return __v;                                                                \
  }                                                                            \
  SUBARCH_ATOMIC void __nv_atomic_##NAME(volatile TYPE *__p, TYPE __v,         \
                                         SUBARCH_ORDER) {                      \
    __nv_atomic_fetch_##NAME(__p, __v, __order, __scope);                      \
  }
#define SUBARCH_INTEGER(TYPE, SIGN, BITS, REGISTER)                            \
  SUBARCH_UPDATE(add, ".add.u" BITS, __v, TYPE, REGISTER)                      \
  SUBARCH_UPDATE(sub, ".add.u" BITS, (TYPE)(0ULL - __v), TYPE, REGISTER)       \
  SUBARCH_UPDATE(and, ".and.b" BITS, __v, TYPE, REGISTER)                      \
  SUBARCH_UPDATE(or, ".or.b" BITS, __v, TYPE, REGISTER)                        \
  SUBARCH_UPDATE(xor, ".xor.b" BITS, __v, TYPE, REGISTER)                      \
  SUBARCH_UPDATE(min, ".min." SIGN BITS, __v, TYPE, REGISTER)                  \
  SUBARCH_UPDATE(max, ".max." SIGN BITS, __v, TYPE, REGISTER)
SUBARCH_INTEGER(int, "s", "32", "r")
SUBARCH_INTEGER(unsigned, "u", "32", "r")
SUBARCH_INTEGER(long, "s", "64", "l")
SUBARCH_INTEGER(unsigned long, "u", "64", "l")
SUBARCH_INTEGER(long long, "s", "64", "l")
SUBARCH_INTEGER(unsigned long long, "u", "64", "l")
SUBARCH_UPDATE(add, ".add.f32", __v, float, "f")
SUBARCH_UPDATE(sub, ".add.f32", -__v, float, "f")
SUBARCH_UPDATE(add, ".add.f64", __v, double, "d")
SUBARCH_UPDATE(sub, ".add.f64", -__v, double, "d")

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
template <class _Tp, bool = sizeof(_Tp) == 16 && alignof(_Tp) >= 16>
struct __subarch_wide {};
template <class _Tp> struct __subarch_wide<_Tp, true> {
  typedef _Tp __type;
};
#define SUBARCH_WIDE(SUFFIX, SCOPE)                                            \
  template <class _Tp>                                                         \
  SUBARCH_ATOMIC typename __subarch_wide<_Tp>::__type atomicCAS##SUFFIX(       \
      _Tp *__p, _Tp __old, _Tp __new) {                                        \
    ulong2 __a = __builtin_bit_cast(ulong2, __old);                            \
    ulong2 __b = __builtin_bit_cast(ulong2, __new);                            \
    __asm__ __volatile__("{ .reg .b128 a, b; mov.b128 a, {%0, %1}; "           \
                         "mov.b128 b, {%3, %4}; atom" SCOPE                    \
                         ".cas.b128 a, [%2], a, b; mov.b128 {%0, %1}, a; }"    \
                         : "+l"(__a.x), "+l"(__a.y)                            \
                         : "l"(__p), "l"(__b.x), "l"(__b.y)                    \
                         : "memory");                                          \
    return __builtin_bit_cast(_Tp, __a);                                       \
  }                                                                            \
  template <class _Tp>                                                         \
  SUBARCH_ATOMIC typename __subarch_wide<_Tp>::__type atomicExch##SUFFIX(      \
      _Tp *__p, _Tp __new) {                                                   \
    ulong2 __a = __builtin_bit_cast(ulong2, __new);                            \
    __asm__ __volatile__("{ .reg .b128 a; mov.b128 a, {%0, %1}; atom" SCOPE    \
                         ".exch.b128 a, [%2], a; mov.b128 {%0, %1}, a; }"      \
                         : "+l"(__a.x), "+l"(__a.y)                            \
                         : "l"(__p)                                            \
                         : "memory");                                          \
    return __builtin_bit_cast(_Tp, __a);                                       \
  }
SUBARCH_WIDE(, ".gpu")
SUBARCH_WIDE(_block, ".cta")
SUBARCH_WIDE(_system, ".sys")
#undef SUBARCH_WIDE
#endif

#undef SUBARCH_ATOMIC
#undef SUBARCH_CLUSTER
#undef SUBARCH_GENERIC
#undef SUBARCH_INTEGER
#undef SUBARCH_ORDER
#undef SUBARCH_SCOPED
#undef SUBARCH_SWAP
#undef SUBARCH_SWAP_IF
#undef SUBARCH_UPDATE
#undef SUBARCH_VALUE
#undef SUBARCH_WORD

#endif // __CUDA_ARCH__ >= 700

#endif // SUBARCH_NVCC_ATOMICS_H

// nvcc's built-in atomics, with their orders and scopes.
// TIER: release
// REQUIRES: cuda12, cuda13
// DEFINE: %{flags} = -Werror all-warnings -Xcompiler -Wall,-Wextra %s
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda13 -arch=sm_90 %{flags} -ptx -o - \
// RUN:   | FileCheck %s -DCLUSTER=cluster --implicit-check-not=fence. \
// RUN:   --check-prefixes=CHECK,WIDE
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda12 -arch=sm_70 %{flags} -ptx -o - \
// RUN:   -std=c++11 | FileCheck %s -DCLUSTER=gpu --implicit-check-not=fence.
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda13 -arch=sm_90 %{flags} -G -c -o %t.o
// RUN: %if nvcc %{ %unsanitized %cuda13/bin/nvcc -arch=sm_90 %s -c -o %t.o %}

// CHECK-LABEL: .entry loads
extern "C" __global__ void loads(int *I, char *C, double *D) {
  // CHECK: ld.relaxed.sys.b32
  I[1] = __nv_atomic_load_n(I, __NV_ATOMIC_RELAXED);
  // CHECK: ld.relaxed.cta.b8
  // CHECK: fence.acq_rel.cta
  C[1] = __nv_atomic_load_n(C, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_THREAD);
  // CHECK: fence.sc.[[CLUSTER]]
  // CHECK: ld.relaxed.[[CLUSTER]].b64
  // CHECK: fence.acq_rel.[[CLUSTER]]
  __nv_atomic_load(D, D + 1, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_CLUSTER);
}

// CHECK-LABEL: .entry stores
extern "C" __global__ void stores(short *S) {
  // CHECK: fence.acq_rel.gpu
  // CHECK: st.relaxed.gpu.b16
  __nv_atomic_store_n(S, 3, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  // CHECK: fence.sc.sys
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
}

// CHECK-LABEL: .entry updates
extern "C" __global__ void updates(int *I, unsigned long long *U, float *F) {
  // CHECK: mov.{{[bu]}}32 [[MINUS:%r[0-9]+]], -7
  // CHECK: atom.relaxed.sys.add.u32 [[MINUS]], [{{.*}}], [[MINUS]]
  I[1] = __nv_atomic_fetch_sub(I, 7, __NV_ATOMIC_RELAXED);
  // CHECK: atom.relaxed.sys.max.s32
  __nv_atomic_max(I, 2, __NV_ATOMIC_RELAXED);
  // CHECK: atom.relaxed.sys.min.u64
  __nv_atomic_min(U, 2, __NV_ATOMIC_RELAXED);
  // CHECK: atom.relaxed.sys.xor.b64
  U[1] = __nv_atomic_fetch_xor(U, 2, __NV_ATOMIC_RELAXED);
  // CHECK: atom.relaxed.cta.add.f32
  __nv_atomic_add(F, 1.F, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  // CHECK: atom.relaxed.sys.exch.b32
  __nv_atomic_exchange(F, F + 1, F + 2, __NV_ATOMIC_RELAXED);
  // CHECK: fence.acq_rel.sys
  // CHECK: atom.relaxed.sys.cas.b32
  // CHECK: fence.acq_rel.sys
  I[2] = __nv_atomic_compare_exchange_n(I, I + 1, 5, false, __NV_ATOMIC_ACQ_REL,
                                        __NV_ATOMIC_RELAXED);
}

struct alignas(16) Pair {
  long long First, Second;
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
// WIDE-LABEL: .entry wide
extern "C" __global__ void wide(Pair *P) {
  // WIDE: atom.gpu.cas.b128
  P[1] = atomicCAS(P, P[2], P[3]);
  // WIDE: atom.cta.exch.b128
  P[2] = atomicExch_block(P, P[1]);
}
#endif

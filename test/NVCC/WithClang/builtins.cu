// What nvcc gives a source that includes nothing.
// TIER: release
// REQUIRES: cuda12, cuda13
// DEFINE: %{flags} = -arch=sm_90 -Werror all-warnings -Xcompiler -Wall,-Wextra %s
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda12 %{flags} -ptx -o - | FileCheck %s
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda13 %{flags} -ptx -o - | FileCheck %s
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda13 %{flags} -o %t && %t | FileCheck %s --check-prefix=HOST
// RUN: subarch-nvcc --subarch-bounds=specialized --cuda-path=%cuda12 -use_fast_math -c %s -o %t.o

// CHECK-NOT: .extern .func
// CHECK-LABEL: .entry hints
extern "C" __global__ void hints(float *P, int4 *Q) {
  // CHECK: ld.global.ca.f32
  // CHECK: st.global.cs.f32
  __stcs(P, __ldca(P + 1));
  // CHECK: ld.global.lu.f32
  // CHECK: st.global.cg.f32
  __stcg(P, __ldlu(P + 2));
  // CHECK: ld.global.cs.v4.s32
  // CHECK: st.global.wt.v4.s32
  __stwt(Q, __ldcs(Q + 1));
}

// CHECK-LABEL: .entry others
extern "C" __global__ void others(double *P, unsigned *Q) {
  // CHECK-DAG: {{7FF8000000000000|9221120237041090560}}
  P[0] = nan("");
  // CHECK-DAG: tanh.approx.f32
  P[2] = __tanhf(P[3]);
  // CHECK-DAG: prmt.b32
  Q[0] = __nv_bswap32(Q[1]);
#if __CUDA_ARCH__ >= 800
  // CHECK-DAG: cvt.rn.f64.s32
  P[1] = __reduce_add_sync(~0U, -1);
#endif
}

#pragma clang diagnostic ignored "-Wreturn-type"
__device__ int set(int *P) { *P = 7; }

// CHECK-LABEL: .entry unreturned
// CHECK: st.global
extern "C" __global__ void unreturned(int *P) { set(P); }

int main() {
  assert(clock() >= 0 && CLOCKS_PER_SEC);
  // HOST: -1 4294967295 2.5 1 0
  printf("%d %u %g %d %d\n", min(-1, 2), max(-1, 2U), max(1.F, 2.5),
         isfinite(1.0), isnan(1.F));
}

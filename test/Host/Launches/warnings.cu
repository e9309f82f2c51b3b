// REQUIRES: cuda13
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --target-subarchs=sm_86 -c %s -o %t.o
// RUN: %{cxx} 2>&1 | %strict %s
// RUN: %{cxx} -w 2>&1 | count 0
// RUN: not %{cxx} -Werror 2>&1 | FileCheck %s --check-prefix=ERROR && test ! -e %t.o
// ERROR: error: this launch of 'k' can never succeed

__global__ void k() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void elsewhere();

void illegal(int N) {
  // CHECK: warnings.cu:[[@LINE+2]]:3: warning: this launch of 'k' can never succeed: a block of 2048 threads exceeds the limit of 1024 on sm_86
  // CHECK-NEXT: dim3(64, 32)
  k<<<1, dim3(64, 32)>>>();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} block z of 65 exceeds the limit of 64
  k<<<1, dim3(N, 1, 65)>>>();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} grid y of 65536 exceeds the limit of 65535
  k<<<dim3(N, 65536), N>>>();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} grid x is zero
  k<<<100 / 256, 256>>>();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 102400 bytes of shared memory exceed the limit of 101376 on sm_86
  k<<<1, 32, 102400>>>();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} it has block 256,1,1, but the kernel is declared with at most 128 threads
  bounded<<<1, 256>>>();
  // CHECK: :[[@LINE+1]]:3: warning: this launch of 'elsewhere' {{.*}} 1025 threads
  elsewhere<<<1, 1025>>>();
}

static void either(int Threads) { k<<<1, Threads>>>(); }

template <int Threads> void guarded() {
  if (Threads <= 1024)
    k<<<1, Threads>>>();
}

void mayBeLegal(int N) {
  k<<<dim3(1, 65535, 65535), dim3(16, 1, 64), 101376>>>();
  k<<<N / 256, N ? 2048 : 1024, N>>>();
  bounded<<<1, N ? 128 : 256>>>();
  either(2048);
  either(32);
  guarded<2048>();
}

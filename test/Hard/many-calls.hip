// Too many calls to inline share copies of their launcher, and still prove a bound.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -Rpass=subarch -c %s -o %t.o 2>&1 | %strict %s
// CHECK: remark: kernel 'k' on gfx90a: 64..256 threads

static __global__ void k(int *X) { X[threadIdx.x] = blockDim.x; }

static void go(int *X, int N, int Threads) {
  if (N > 0)
    k<<<(N + Threads - 1) / Threads, Threads>>>(X);
}

#define TEN(Code) Code Code Code Code Code Code Code Code Code Code

void run(int *X, int N) {
  int Small = 64;
  TEN(TEN(TEN(go(X, N++, 256); go(X, N++, Small);)))
}

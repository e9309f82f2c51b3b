// Recursion ends, on the host and on the device, and proves only what holds.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 -c %s -o %t.o \
// RUN:   -Rpass=subarch -Rpass-missed=subarch 2>&1 | %strict %s

static __device__ int pong(int N);
static __device__ int ping(int N) { return N ? pong(N - 1) + blockDim.x : 0; }
static __device__ int pong(int N) { return N ? ping(N / 2) * blockDim.x : 1; }

// CHECK-DAG: remark: kernel 'steady' on gfx90a: block 64,1,1
static __global__ void steady(int *X) { *X = ping(*X); }
// CHECK-DAG: remark: kernel 'growing' on gfx90a: no bound proved
static __global__ void growing(int *X) { *X = pong(*X); }

static void odd(int *X, int N, int Threads);
static void even(int *X, int N, int Threads) {
  steady<<<1, 64>>>(X);
  if (N)
    odd(X, N - 1, Threads + N);
}
static void odd(int *X, int N, int Threads) {
  growing<<<1, Threads>>>(X);
  even(X, N / 2, Threads);
  even(X, N / 3, Threads + 1);
}

void launch(int *X, int N) { even(X, N, 32); }

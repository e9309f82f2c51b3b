// Each kernel has a different kind of facts in differential.py.
#ifdef ON_GPU
__device__ volatile long Recorded;
static __device__ void record(long Value) { Recorded = Value; }
#else
extern "C" __device__ void record(long);
#endif

static __device__ __attribute__((noinline)) void apart() {
  record(blockDim.x * 3 + threadIdx.x / 7 + gridDim.x % 5);
}

static __device__ void body(int N, int M) {
  const dim3 Reads[] = {threadIdx, blockIdx, blockDim, gridDim};
  for (dim3 Read : Reads) {
    record(Read.x);
    record(Read.y);
    record(Read.z);
  }
  // The index wraps on a large grid, and must go on doing so.
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  record(N * 100 + M);
  record(I < N);
  record(I / 24 + I % 10 + I / M);
  record((long)I * 4 + warpSize);
  apart();

  __shared__ int Partial[1024];
  int T = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  Partial[T] = T ^ N;
  __syncthreads();
  for (int Stride = blockDim.x / 2; Stride > 0; Stride /= 2) {
    if (T < Stride)
      Partial[T] += Partial[T + Stride];
    __syncthreads();
  }
  record(Partial[0]);
}

extern "C" {
__global__ void table(int N, int M) { body(N, M); }
__global__ void __launch_bounds__(96) bounded(int N, int M) { body(N, M); }
__global__ void exact(int N, int M) { body(N, M); }
__global__ void tile(int N, int M) { body(N, M); }
__global__ void ranged(int N, int M) { body(N, M); }
}

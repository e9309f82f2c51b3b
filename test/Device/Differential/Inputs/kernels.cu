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
  // These fit 32 bits on AMD alone.
  size_t Wide = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  record(Wide + Wide % 24 + (size_t)gridDim.x * blockDim.x);
  // And these on neither.
  record((size_t)blockIdx.y * blockDim.x + threadIdx.x);
  record((size_t)blockIdx.x * blockDim.x + threadIdx.y * 4096 + threadIdx.z);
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

// The loops that grow once their step is known.
__global__ void block_stride(int N, int M) {
  long Sum = 0;
  for (int I = threadIdx.x; I < 2048; I += blockDim.x)
    Sum += I / M + I % M * N;
  record(Sum);
}
__global__ void grid_stride(int N, int M) {
  long Sum = 0;
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N * 4;
       I += blockDim.x * gridDim.x)
    Sum += I ^ Sum >> 3;
  record(Sum);
}
}

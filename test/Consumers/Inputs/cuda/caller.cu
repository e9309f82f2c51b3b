__device__ int twice(int N);

__global__ void __launch_bounds__(64) caller(int *X) {
  X[threadIdx.x] = twice(threadIdx.x);
}

void launch(int *X) { caller<<<1, 64>>>(X); }

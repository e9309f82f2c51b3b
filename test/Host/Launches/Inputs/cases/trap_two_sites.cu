// Sites that disagree: in size, in shape only, and with a per-axis join far over the limit.
static __global__ void scale(float *x) { x[threadIdx.x] *= 2; }
static __global__ void shift(float *x) {
  x[threadIdx.y * blockDim.x + threadIdx.x] += 1;
}
static __global__ void clear(float *x) { x[threadIdx.x + threadIdx.y] = 0; }

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  scale<<<1, 64>>>(x);
  scale<<<1, 512>>>(x);
  shift<<<1, 256>>>(x);
  shift<<<1, dim3(16, 16)>>>(x);
  clear<<<1, dim3(1024, 1)>>>(x);
  clear<<<1, dim3(1, 1024)>>>(x);
}

// A local that is not const, used at two sites with runtime calls between them.
// EXPECT: scale exact 192,1,1
static __global__ void scale(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

int main() {
  int threads = 192;
  float *x;
  cudaMalloc(&x, 4 * threads * sizeof(float));
  scale<<<4, threads>>>(x);
  cudaDeviceSynchronize();
  scale<<<2, threads>>>(x);
}

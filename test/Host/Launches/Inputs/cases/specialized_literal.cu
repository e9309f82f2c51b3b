// An exported kernel with one literal site gets a specialized copy, and that copy is launched.
// FLAGS: --subarch-bounds=specialized
// EXPECT: scale exact 256,1,1
__global__ void scale(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  scale<<<4, 256>>>(x);
}

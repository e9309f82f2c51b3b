// A two-dimensional dim3 that is not const, on a template kernel.
// EXPECT: transpose exact 32,8,1
template <typename T> __global__ void transpose(T *to, const T *from) {
  int x = blockIdx.x * blockDim.x + threadIdx.x,
      y = blockIdx.y * blockDim.y + threadIdx.y;
  to[x * 64 + y] = from[y * 64 + x];
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 64 * 64 * sizeof(float));
  cudaMalloc(&b, 64 * 64 * sizeof(float));
  dim3 block(32, 8);
  dim3 grid(64 / block.x, 64 / block.y);
  transpose<<<grid, block>>>(a, b);
}

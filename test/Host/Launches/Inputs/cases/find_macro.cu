// A portability macro in the style of hipLaunchKernelGGL hides the chevrons.
// EXPECT: scale exact 64,2,1
#define LAUNCH(kernel, grid, block, shared, stream, ...)                       \
  do {                                                                         \
    (kernel)<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);            \
  } while (0)

template <typename T, int By> __global__ void scale(T *x) {
  x[threadIdx.y * 64 + threadIdx.x] *= By;
}

int main() {
  float *x;
  cudaMalloc(&x, 128 * sizeof(float));
  LAUNCH((scale<float, 2>), dim3(1), dim3(64, 2), 0, 0, x);
}

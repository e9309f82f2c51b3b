// ONLY: hip
// EXPECT: macro exact 64,2,1
// EXPECT: plain exact 96,1,1
// EXPECT: together exact 32,1,1
template <typename T> __global__ void macro(T *) {}
static __global__ void plain(float *) {}
static __global__ void together(float *) {}

int main() {
  float *x = nullptr;
  void *args[] = {&x};
  hipLaunchKernelGGL(macro<float>, dim3(1), dim3(64, 2), 0, 0, x);
  hipLaunchKernel((const void *)plain, dim3(1), dim3(96), args, 0, nullptr);
  hipLaunchCooperativeKernel(together, 1, 32, args, 0, nullptr);
}

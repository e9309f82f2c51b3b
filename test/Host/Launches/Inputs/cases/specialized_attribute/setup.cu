__global__ void reverse(float *x);

size_t reserve_shared() {
  const int bytes = 96 * 1024;
  cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       bytes);
  return bytes;
}

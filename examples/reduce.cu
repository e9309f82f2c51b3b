// Sums each block's share of an array. The same source serves both vendors.
__global__ void reduce(const float *In, float *Out) {
  __shared__ float Partial[1024];
  unsigned T = threadIdx.x;
  Partial[T] = In[blockIdx.x * blockDim.x + T];
  __syncthreads();
  for (unsigned Stride = blockDim.x / 2; Stride > 0; Stride /= 2) {
    if (T < Stride)
      Partial[T] += Partial[T + Stride];
    __syncthreads();
  }
  if (T == 0)
    Out[blockIdx.x] = Partial[0];
}

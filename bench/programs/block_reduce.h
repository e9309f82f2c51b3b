// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Combines one value from each thread of a block, and gives all the result.
template <typename Function>
__device__ float blockReduce(float Value, Function Combine) {
  __shared__ float Partial[1024];
  __syncthreads();
  Partial[threadIdx.x] = Value;
  __syncthreads();
  for (unsigned Stride = blockDim.x / 2; Stride; Stride /= 2) {
    if (threadIdx.x < Stride)
      Partial[threadIdx.x] =
          Combine(Partial[threadIdx.x], Partial[threadIdx.x + Stride]);
    __syncthreads();
  }
  return Partial[0];
}

__device__ inline float blockSum(float Value) {
  return blockReduce(Value, [](float A, float B) { return A + B; });
}

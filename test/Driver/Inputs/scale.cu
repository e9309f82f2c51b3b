#include <cuda_runtime.h>

#if defined(FAIL_ON_AMD) && defined(__HIP__)
#error as asked
#endif

__global__ void scale(float *X) { X[threadIdx.x] *= 2; }

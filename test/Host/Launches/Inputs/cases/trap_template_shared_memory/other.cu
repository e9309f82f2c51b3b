#include "kernel.h"

void prepare() {
  cudaFuncSetAttribute(tile<float>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       60000);
  tile<float><<<1, 64>>>(nullptr);
}

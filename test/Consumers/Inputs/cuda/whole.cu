#include "size.h"

static __global__ void fill(int *X) { X[threadIdx.x] = blockDim.x; }

void launch(int *X) { fill<<<1, Threads>>>(X); }

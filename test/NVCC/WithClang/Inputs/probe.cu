// Each option under test changes something in what this compiles to.
#include <cuda_runtime.h>

extern "C" __global__ void divide(float *P) { P[0] = P[1] / P[2]; }
extern "C" __global__ void root(float *P) { P[0] = sqrtf(P[1]); }
extern "C" __global__ void sine(float *P) { P[0] = sinf(P[1]); }
extern "C" __global__ void fuse(float *P) { P[0] = P[1] * P[2] + P[3]; }

extern "C" __global__ void pressure(volatile float *P) {
  float Values[48];
#pragma unroll
  for (int I = 0; I < 48; ++I)
    Values[I] = P[I];
#pragma unroll
  for (int I = 0; I < 48; ++I)
    P[I] = Values[47 - I];
}

void start(float *P) {
  divide<<<1, 1>>>(P);
  cudaMemset(P, 0, 4);
}

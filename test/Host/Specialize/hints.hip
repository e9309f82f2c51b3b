// Blocks that are made from the queried warp size get copies, and the start of a search gets none.
// REQUIRES: hip
// RUN: subarch-clang++ --rocm-path=%hip --target-subarchs=gfx90a -O2 --subarch-bounds=specialized -Rpass=subarch \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s -DLANES=64 -DROWS=4 --implicit-check-not=specialized
// RUN: subarch-clang++ --rocm-path=%hip --target-subarchs=gfx1100 -O2 --subarch-bounds=specialized -Rpass=subarch \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s -DLANES=32 -DROWS=8 --implicit-check-not=specialized

#include <hip/hip_runtime.h>

#define KERNEL(Name)                                                           \
  __global__ void Name(int *Out) {                                             \
    atomicAdd(Out, threadIdx.x / blockDim.x + blockDim.y);                     \
  }

// CHECK: 'specialized1_byAttribute' for block [[LANES]],[[ROWS]],1
KERNEL(byAttribute)
void attribute(int *Out, int Blocks) {
  int Lanes = 0;
  (void)hipDeviceGetAttribute(&Lanes, hipDeviceAttributeWarpSize, 0);
  byAttribute<<<Blocks, dim3(Lanes, 256 / Lanes)>>>(Out);
}

// CHECK: 'specialized1_byProperty' for block [[LANES]],2,1
KERNEL(byProperty)
void property(int *Out, int Blocks) {
  hipDeviceProp_t Device;
  (void)hipGetDeviceProperties(&Device, 0);
  byProperty<<<Blocks, dim3(Device.warpSize, 2)>>>(Out);
}

KERNEL(byOther)
void other(int *Out, int Blocks) {
  int Count = 0;
  (void)hipDeviceGetAttribute(&Count, hipDeviceAttributeMultiprocessorCount, 0);
  byOther<<<Blocks, Count>>>(Out);
}

KERNEL(bySearch)
void search(int *Out, int Count) {
  int Best = 4, BestScore = 0, Limit = Count < 256 ? Count : 256;
  for (int Threads = 1; Threads <= Limit; ++Threads)
    if (int Score = Threads * (2048 / Threads); Score >= BestScore)
      BestScore = Score, Best = Threads;
  bySearch<<<Count, Best>>>(Out);
}

// CHECK: 'specialized1_byDefault' for block 128,1,1
KERNEL(byDefault)
void options(int *Out, int Count, char **Words) {
  int Threads = 128;
  for (int I = 1; I < Count; ++I)
    if (Words[I][0] == 't')
      Threads = atoi(Words[I] + 1);
  byDefault<<<Count, Threads>>>(Out);
}

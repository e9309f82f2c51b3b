// The table alone leaves a long kernel as it is, since nothing would notice a
// spill that it added.
// DEFINE: %{build} = %device --target-subarchs=gfx90a -O3 -S -fuse-cuid=none %s
// RUN: %{build} -DROUNDS=400 -o %t.s && %{build} -DROUNDS=400 --subarch-bounds=off -o - | diff - %t.s
// RUN: %{build} -DROUNDS=4 -o %t.s && %{build} -DROUNDS=4 --subarch-bounds=off -o - | not diff - %t.s

extern "C" __global__ void k(float *X) {
  float *Mine = X + ((unsigned long)blockIdx.x * blockDim.x + threadIdx.x);
  float Value = *Mine;
#pragma unroll
  for (int I = 0; I < ROUNDS; ++I)
    Value = Value / (Value + I) - 3;
  *Mine = Value;
}

// usage: smooth WIDTH THREADS
// No size is known until it runs, so only a profile can specialize its kernel.
#include <cstdlib>
#include <utility>

__global__ void smooth(const float *In, float *Out, int Width, int Step) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  int X = I % Width, Y = I / Width;
  if (X > 0 && X < Width - 1 && Y > 0 && Y < Width - 1)
    Out[I] = (In[I - 1] + In[I + 1] + In[I - Width] + In[I + Width]) / 4 + Step;
}

int main(int Argc, char **Argv) {
  if (Argc != 3)
    return 2;
  int Width = std::atoi(Argv[1]), Threads = std::atoi(Argv[2]);
  int Cells = Width * Width;
  float *In, *Out;
  if (cudaMalloc(&In, Cells * sizeof(float)) ||
      cudaMalloc(&Out, Cells * sizeof(float)))
    return 1;
  for (int Step = 0; Step < 100; ++Step) {
    smooth<<<(Cells + Threads - 1) / Threads, Threads>>>(In, Out, Width, Step);
    std::swap(In, Out);
  }
  return cudaDeviceSynchronize();
}

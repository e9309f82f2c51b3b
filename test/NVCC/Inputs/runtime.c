// A CUDA runtime that prints the number of the copy that each launch reaches,
// or 0, and an L for each kernel that is loaded. Stream 16 is being captured.
#include <stdio.h>
#include <string.h>

typedef struct {
  unsigned X, Y, Z;
} Dim3;
static struct Configuration {
  Dim3 Grid, Block;
  size_t Shared;
  long Stream;
} Pushed;
static struct {
  const void *Handle;
  const char *Name;
} Kernels[64];
static int Count;

void __cudaRegisterFunction(void *Image, const void *Handle, const char *Name) {
  Kernels[Count].Handle = Handle;
  Kernels[Count++].Name = Name;
}
int __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t Shared,
                                long Stream) {
  Pushed = (struct Configuration){Grid, Block, Shared, Stream};
  return 0;
}
int __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *Shared,
                               long *Stream) {
  *Grid = Pushed.Grid;
  *Block = Pushed.Block;
  *Shared = Pushed.Shared;
  *Stream = Pushed.Stream;
  return 0;
}
int cudaLaunchKernel(const void *Handle) {
  int I = 0;
  while (Kernels[I].Handle != Handle)
    ++I;
  const char *Mark = strstr(Kernels[I].Name, "specialized");
  printf("%c ", Mark ? Mark[strlen("specialized")] : '0');
  return 0;
}
int cudaLaunchKernelExC(void *Config, const void *Handle) {
  return cudaLaunchKernel(Handle);
}
int cudaFuncGetAttributes(void) { return putchar('L') == EOF; }
int cudaStreamIsCapturing(long Stream, int *Status) {
  *Status = Stream == 16;
  return 0;
}
int __cudaGetKernel(const void **Kernel, const void *Handle) {
  *Kernel = Handle;
  return 0;
}
int nothing(void) { return 0; }

#define ALIAS(Name, Of) __typeof(Of) Name __attribute__((alias(#Of)));
#define TWO(Name, Of) ALIAS(Name, Of) ALIAS(Name##_ptsz, Of)
ALIAS(cudaLaunchKernel_ptsz, cudaLaunchKernel)
ALIAS(cudaLaunchKernelExC_ptsz, cudaLaunchKernelExC)
ALIAS(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing)
TWO(cudaLaunchCooperativeKernel, cudaLaunchKernel)
TWO(__cudaLaunchKernel, cudaLaunchKernel)
ALIAS(__cudaInitModule, nothing)
ALIAS(__cudaRegisterFatBinary, nothing)
ALIAS(__cudaRegisterFatBinaryEnd, nothing)
ALIAS(__cudaRegisterManagedVar, nothing)
ALIAS(__cudaRegisterVar, nothing)
ALIAS(__cudaUnregisterFatBinary, nothing)
ALIAS(cudaDeviceReset, nothing)
ALIAS(cudaFuncSetAttribute, nothing)
ALIAS(cudaFuncSetCacheConfig, nothing)

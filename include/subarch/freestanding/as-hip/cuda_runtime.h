// Lets a CUDA kernel source keep its #include when it is compiled as HIP.
#include <hip/hip_runtime.h>

#ifdef WIDE
__device__ long Table[4];
#elif defined(CONSTANT)
__constant__ int Table[4];
#else
__device__ int Table[4];
#endif
#ifdef MORE
__global__ void more() {}
#endif

static __global__ void mark(int *X) {
  X[blockDim.x] = 1234567;
  X[0] = Table[0];
}
template <int N> __global__ void other(int *X) { *X = N + blockDim.x; }

int main() {
  mark<<<1, 64>>>(nullptr);
  other<1><<<1, 32>>>(nullptr);
}

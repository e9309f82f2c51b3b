__device__ int twice(int N) { return 2 * N; }

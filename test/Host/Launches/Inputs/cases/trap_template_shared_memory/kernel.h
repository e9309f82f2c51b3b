template <typename T> __global__ void tile(T *x) {
  extern __shared__ char dynamic[];
  x[0] = dynamic[threadIdx.x];
}

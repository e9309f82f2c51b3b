// Each instantiation has its own block size, taken from a template parameter.
// EXPECT: scaleILi64E exact 64,1,1
// EXPECT: scaleILi512E exact 512,1,1
template <int Threads> __global__ void scale(float *x) {
  x[blockIdx.x * Threads + threadIdx.x] *= 2;
}

template <int Threads> void launch(float *x) {
  scale<Threads><<<1024 / Threads, Threads>>>(x);
}

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  launch<64>(x);
  launch<512>(x);
}

extern "C" __global__ void __launch_bounds__(128) decided(int *X) {
  if (blockDim.x <= 128)
    X[threadIdx.x] = 1;
}

static __global__ void proved(int *X) { *X = blockDim.x; }

int main() { proved<<<1, 64>>>(nullptr); }

// The launch proves the block, and that the index is never negative.
static __global__ void rows(int *Row) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Row[I] = I / 256;
}

void launch(int *Row, int N) { rows<<<N / 256, 256>>>(Row); }

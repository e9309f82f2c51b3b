// A block may have 1024 threads, so this launch fails on every GPU.
__global__ void tiles(float *X) { X[threadIdx.y * 64 + threadIdx.x] = 0; }

void launch(float *X) { tiles<<<1, dim3(64, 32)>>>(X); }

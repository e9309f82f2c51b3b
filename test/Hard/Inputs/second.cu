static __global__ void apart(int *X) { *X = blockDim.x; }

void second() { apart<<<5, 96>>>(nullptr); }

// EXPECT: scale exact 256,1,1
__global__ void __launch_bounds__(128) scale() {}

int main() { scale<<<1, 256>>>(); }

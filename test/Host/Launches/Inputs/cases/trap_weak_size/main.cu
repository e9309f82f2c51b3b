// The linker replaces a weak function and a weak constant.
static __global__ void scale() {}
static __global__ void shift() {}

__attribute__((weak)) int threads() { return 64; }
extern __attribute__((weak)) const int Threads = 64;

int main() {
  scale<<<1, threads()>>>();
  shift<<<1, Threads>>>();
}

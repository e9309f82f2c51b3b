// A launch that breaks a facts file is reported by a file that only declares the kernel.
// RUN: echo '{"version":1,"kernels":[{"name":"fill","grid":[1]},{"name":"ns::scale<int>","block":[64]},' > %t.json
// RUN: echo '{"name":"cut","arguments":[{"index":1,"value":{"min":0,"max":9}}]},' >> %t.json
// RUN: echo '{"name":"tagged","arguments":[{"index":1,"value":3}]}]}' >> %t.json
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 --subarch-facts=%t.json -c %s -o %t.o 2>&1 | sort | %strict %s

struct Tag {};
__global__ void fill(int *X), cut(int *X, int N), tagged(Tag, int N, int M);
namespace ns {
template <typename T> __global__ void scale(T *X);
} // namespace ns

void run(int *X) {
  // CHECK: :[[#@LINE+1]]:3: warning: this launch of 'fill' has grid 1024,1,1, but {{.*}}.json declares grid 1,1,1
  fill<<<1024, 256>>>(X);
  fill<<<1, 256>>>(X);
  // CHECK: :[[#@LINE+1]]:3: warning: this launch of 'ns::scale<int>' has block 128,1,1, but {{.*}}.json declares block 64,1,1
  ns::scale<<<1, 128>>>(X);
  // CHECK: :[[#@LINE+1]]:3: warning: this launch of 'cut' has argument 1:i32=10, but {{.*}}.json declares 1:i32=0..9
  cut<<<1, 1>>>(X, 10);
  cut<<<1, 1>>>(X, 9);
  tagged<<<1, 1>>>({}, 3, 4);
}

// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -Rpass=subarch -c %s -o %t.o
// RUN: %{cxx} -O2 2>&1 | %strict %s
// RUN: %{cxx} -O0 -g -fPIC 2>&1 | %strict %s
// RUN: %{cxx} -O1 -Xarch_host -fsanitize=address -flto=thin 2>&1 | %strict %s
// RUN: %{cxx} -O2 -save-temps=obj 2>&1 | %strict %s
// RUN: %{cxx} -O2 --cuda-device-only --subarch-whole-program 2>&1 | %strict %s

// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -foptimization-record-file=%t.yaml -c %s -o %t.o
// RUN: cat %t*.yaml | FileCheck %s --check-prefix=YAML
// YAML: Pass: subarch
// YAML-NEXT: Name: Bound
// YAML: - Block: {{.?}}32,8,1

#include <initializer_list>

extern "C" int hipMalloc(void **, size_t);
int unknown();

// CHECK: remark: {{.*}}kernel 'fields' on gfx90a: block 32,8,1, grid 4,2,1; from table,launches at {{.*}}find.hip:[[@LINE+9]]
static __global__ void fields(void *) {}
namespace {
struct Solver {
  dim3 Block;
  void *Data;
  Solver(int Rows) : Block(32, Rows) { hipMalloc(&Data, 64); }
  void step() {
    dim3 Grid(128 / Block.x, 16 / Block.y);
    fields<<<Grid, Block>>>(Data);
  }
};
} // namespace
void solve() { Solver(8).step(); }

// CHECK: remark: {{.*}}kernel 'lambda' on gfx90a: block 96,1,1
static __global__ void lambda() {}
template <typename F> void timed(F Work) { Work(); }
void capture() {
  int Threads = 96;
  timed([&] { lambda<<<unknown(), Threads>>>(); });
}

// CHECK: remark: {{.*}}kernel 'doubling' on gfx90a: 32..256 threads, block 32..256,1,1
static __global__ void doubling() {}
void grow(int N) {
  int Threads = 32;
  while (Threads < N && Threads < 256)
    Threads *= 2;
  doubling<<<1, Threads>>>();
}

// CHECK: remark: {{.*}}kernel 'nested' on gfx90a: 64..1024 threads
static __global__ void nested() {}
void repeat(int N) {
  for (int Threads = 64; Threads <= 1024; Threads *= 2)
    for (int I = 0; I < N; ++I)
      nested<<<1, Threads>>>();
}

// CHECK: remark: {{.*}}kernel 'listed' on gfx90a: 64..192 threads
static __global__ void listed() {}
void sweep() {
  const int Sizes[] = {64, 128, 192};
  for (int Threads : Sizes)
    listed<<<1, Threads>>>();
}

// CHECK: remark: {{.*}}kernel 'braced' on gfx90a: 32..96 threads
static __global__ void braced() {}
void list() {
  for (int Threads : {32, 96, 64})
    braced<<<1, Threads>>>();
}

// CHECK: remark: {{.*}}kernel 'variable' on gfx90a: block 16,16,1
static __global__ void variable() {}
static dim3 Tile(16, 16);
void tiled() { variable<<<1, Tile>>>(); }

// CHECK: remark: {{.*}}kernel 'joined' on gfx90a: 256 threads, block 16..256,1..16,1, grid 1..2,1,1; {{.*}} at {{.*}}:[[@LINE+3]], {{.*}}:[[@LINE+4]]
static __global__ void joined() {}
void twice() {
  joined<<<1, 256>>>();
  joined<<<2, dim3(16, 16)>>>();
}

// CHECK: remark: {{.*}}kernel 'passed' on gfx90a: block 48,1,1
static __global__ void passed() {}
template <typename K> void run(K Kernel, int Threads) {
  Kernel<<<1, Threads>>>();
}
void indirect() { run(passed, 48); }

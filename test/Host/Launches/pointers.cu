// A kernel is proved through a pointer if its address can go nowhere else.
// RUN: subarch-clang++ %with-runtime --target-subarchs=gfx90a -O2 -c %s -o %t.o \
// RUN:   -Rpass=subarch -Rpass-missed=subarch 2>&1 | grep 'remark:\|warning:' | FileCheck %s --implicit-check-not=warning
// RUN: subarch-clang++ %with-runtime --target-subarchs=sm_90 -O0 -S %s -o - --cuda-device-only \
// RUN:   --subarch-whole-program -Rpass=subarch -Rpass-missed=subarch 2>%t.log | FileCheck %s --check-prefix=PTX
// RUN: grep 'remark:\|warning:' %t.log | FileCheck %s --implicit-check-not=warning

#include <cstdlib>

#include "runtime.h"
#include <list>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

using Kernel = void (*)(int *);
#define KERNEL(Name)                                                           \
  static __global__ void Name(int *P) { P[threadIdx.x] = blockDim.x; }
void outside(const void *);
int device();

// CHECK-DAG: 'left' {{.*}} block 64,1,1
// CHECK-DAG: 'right' {{.*}} block 64..128,1,1
KERNEL(left)
KERNEL(right)
void choose(int *P, bool B) {
  (B ? left : right)<<<1, 64>>>(P);
  right<<<1, 128>>>(P);
}

// CHECK-DAG: 'got' {{.*}} block 96,1,1
KERNEL(got)
static Kernel get(int I) { return I ? got : nullptr; }
void useGetter(int *P, int I) { get(I)<<<1, 96>>>(P); }

// CHECK-DAG: 'exported' {{.*}} no bound proved: its address is taken
KERNEL(exported)
Kernel getExported() { return exported; }
void useExported(int *P) { getExported()<<<1, 96>>>(P); }

// The launch is too large only for a kernel that it may not be of.
// CHECK-DAG: 'listed' {{.*}} block 256,1,1
KERNEL(listed)
static __global__ void __launch_bounds__(128) small(int *P) { *P = 1; }
static const struct {
  const char *Name;
  Kernel Function;
} Table[] = {{"listed", listed}, {"small", small}};
void useTable(int *P) {
  for (const auto &Entry : Table) {
    printf("%s\n", Entry.Name);
    Entry.Function<<<1, 256>>>(P);
  }
}

// CHECK-DAG: 'shown' {{.*}} no bound proved: its address is in a variable
KERNEL(shown)
static const Kernel Shown[] = {shown, nullptr};
void showTable(int *P) {
  outside(Shown);
  shown<<<1, 32>>>(P);
}

// A launcher that only looks kernels up leaves each with its own launches.
// CHECK-DAG: 'hashed' {{.*}} block 32,1,1
// CHECK-DAG: 'hashedToo' {{.*}} block 512,1,1
// PTX:      .entry _ZL6hashedPi
// PTX-NOT:  .entry
// PTX:      .reqntid 32, 1, 1
KERNEL(hashed)
KERNEL(hashedToo)
static bool isNew(const void *K) {
  static std::mutex Lock;
  static std::unordered_map<const void *, int> Counts;
  static std::map<std::pair<int, const void *>, bool> Seen;
  std::lock_guard<std::mutex> Guard(Lock);
  return Seen.emplace(std::pair(device(), K), true).second && !Counts[K]++;
}
static void launch(Kernel K, int Threads, int *P) {
  LaunchAttribute Overlap = {LaunchAttribute::Overlap, {1}};
  LaunchConfig Config = {1, Threads, 0, nullptr, &Overlap, 1};
  void *Arguments[] = {&P};
  if (isNew((const void *)K))
    cudaLaunchKernelExC(&Config, (const void *)K, Arguments);
  else
    K<<<1, Threads>>>(P);
}
void useLauncher(int *P) {
  launch(hashed, 32, P);
  launch(hashedToo, 512, P);
}

// CHECK-DAG: 'queued' {{.*}} block 32..160,1,1
KERNEL(queued)
static std::vector<Kernel> Queue;
void enqueue(int *P) {
  Queue.push_back(queued);
  queued<<<1, 32>>>(P);
}
void replay(int *P) {
  for (Kernel K : Queue)
    K<<<1, 160>>>(P);
}

// CHECK-DAG: 'atExit' {{.*}} block 32..224,1,1
KERNEL(atExit)
static struct Last {
  Kernel K = nullptr;
  ~Last() { K<<<1, 224>>>(nullptr); }
} AtExit;
void leave(int *P) {
  AtExit.K = atExit;
  atExit<<<1, 32>>>(P);
}

#define LEAKS(Name, Statements)                                                \
  KERNEL(Name)                                                                 \
  static void keep##Name(const void *K, const void **Out) { Statements; }      \
  void use##Name(int *P, const void **Out) {                                   \
    keep##Name((const void *)Name, Out);                                       \
    Name<<<1, 32>>>(P);                                                        \
  }

// CHECK-DAG: 'byIteration' {{.*}} no bound proved
static std::map<const void *, int> Iterated;
LEAKS(byIteration, Iterated[K] = 1)
const void *first() { return Iterated.begin()->first; }

// CHECK-DAG: 'byHash' {{.*}} no bound proved
struct Hash {
  size_t operator()(const void *K) const { return outside(K), 1; }
};
static std::unordered_map<const void *, int, Hash> Hashed;
LEAKS(byHash, Hashed[K] = 1)

// CHECK-DAG: 'byPublicMap' {{.*}} no bound proved
inline std::map<const void *, int> Public;
LEAKS(byPublicMap, Public[K] = 1)

// CHECK-DAG: 'byStoredPointer' {{.*}} no bound proved
static const void **Stored;
void store(const void **Where) { Stored = Where; }
LEAKS(byStoredPointer, *Stored = K)

// CHECK-DAG: 'byInteger' {{.*}} no bound proved
static size_t Number;
LEAKS(byInteger, Number = size_t(K) ^ 5)
size_t number() { return Number; }

// CHECK-DAG: 'byHalf' {{.*}} no bound proved
static unsigned Half;
LEAKS(byHalf, Half = size_t(K))
unsigned half() { return Half; }

// CHECK-DAG: 'byDouble' {{.*}} no bound proved
double Real;
LEAKS(byDouble, Real = size_t(K))

// CHECK-DAG: 'byBytes' {{.*}} no bound proved
LEAKS(byBytes,
      for (int I = 0; I < device(); ++I)((char *)Out)[I] = ((char *)&K)[I])

// CHECK-DAG: 'byException' {{.*}} no bound proved
LEAKS(byException, if (device()) throw K)

// CHECK-DAG: 'byComparison' {{.*}} no bound proved
LEAKS(byComparison, if (*Out == K) device())

// CHECK-DAG: 'byVariadic' {{.*}} no bound proved
static void storeIn(const void *K, ...) {
  __builtin_va_list Rest;
  __builtin_va_start(Rest, K);
  *__builtin_va_arg(Rest, const void **) = K;
  __builtin_va_end(Rest);
}
LEAKS(byVariadic, storeIn(K, Out))

// CHECK-DAG: 'byFixedAddress' {{.*}} no bound proved
LEAKS(byFixedAddress, *(const void **)0x10000000 = K)

// CHECK-DAG: 'byNumber' {{.*}} no bound proved
size_t address();
LEAKS(byNumber, *(const void **)address() = K)

// The launcher holds the containers itself.
// CHECK-DAG: 'counted' {{.*}} block 288,1,1
KERNEL(counted)
static void launchCounted(Kernel K, int *P) {
  static std::map<Kernel, int> Counts;
  static std::list<Kernel> History;
  ++Counts[K];
  History.push_back(K);
  K<<<1, 288>>>(P);
}
void useCounted(int *P) { launchCounted(counted, P); }

// Sizes that take more than a constant to see.
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 -c %s -o %t.o \
// DEFINE:   -Rpass=subarch -Rpass-missed=subarch
// RUN: %{cxx} --subarch-bounds=specialized 2>&1 | grep remark: | FileCheck %s --implicit-check-not=_empty
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=sm_90 -O2 -S --cuda-device-only \
// RUN:   --subarch-whole-program %s -o - | FileCheck %s --check-prefix=PTX

#define KERNEL(Name)                                                           \
  static __global__ void Name(int *P) { P[threadIdx.x] = blockDim.x; }
template <typename T> static T least(T A, T B) { return A < B ? A : B; }
long size();

// Its stub can be private only because each case limits the shared memory too.
// CHECK-DAG: 'cased<32>' {{.*}} block 32,1,1
// CHECK-DAG: 'cased<512>' {{.*}} block 512,1,1
// PTX-DAG: .reqntid 32, 1, 1
// PTX-DAG: .reqntid 512, 1, 1
template <int> __global__ void cased(int *P) { P[threadIdx.x] = blockDim.x; }
void bySwitch(int *P, int Threads) {
  dim3 Block(Threads);
  int Bytes = Threads <= 32 ? Threads * 16 : Threads * 8;
#define CASE(N)                                                                \
  case N:                                                                      \
    return cased<N><<<1, Block, Bytes>>>(P);
  switch (Threads) { CASE(512) CASE(256) CASE(128) CASE(64) CASE(32) }
}

// CHECK-DAG: 'wide' {{.*}} no bound proved: {{.*}} is cut from a wider value
// CHECK-DAG: 'wide' {{.*}} copy 'specialized1_wide' for block 256,1,1
// CHECK-DAG: 'wideUnsigned' {{.*}} at most 256 threads
KERNEL(wide)
KERNEL(wideUnsigned)
void clamp(int *P) {
  wide<<<1, least(size(), 256L)>>>(P);
  wideUnsigned<<<1, least<unsigned long>(size(), 256)>>>(P);
}

// CHECK-DAG: 'preset' {{.*}} copy 'specialized1_preset' for block 192,1,1
KERNEL(preset)
void withDefault(int *P, bool IsGiven) {
  preset<<<1, IsGiven ? int(size()) : 192>>>(P);
}

// CHECK-DAG: 'sharedOut' {{.*}} at most 96 threads
// CHECK-DAG: 'notShared' {{.*}} at most 1024 threads
// PTX-DAG: .maxntid 96
KERNEL(sharedOut)
KERNEL(notShared)
void shareOut(int *P, unsigned W, unsigned H, unsigned D) {
  unsigned X = least(W, 96U), Y = least(H, 96 / X);
  sharedOut<<<1, dim3(X, Y, least(least(D, 96 / X / Y), 64U))>>>(P);
  notShared<<<1, dim3(X, Y, least(D, 96 / X))>>>(P);
}

// CHECK-DAG: 'withSigns' {{.*}} at most 192 threads
// CHECK-DAG: 'mixedSigns' {{.*}} at most 1024 threads
KERNEL(withSigns)
KERNEL(mixedSigns)
void shareSigned(int *P, int X, int H, int Total) {
  withSigns<<<1, dim3(X, least(H, 192 / X))>>>(P);
  mixedSigns<<<1, dim3(X, least<unsigned>(H, -192 / X))>>>(P);
}

// CHECK-DAG: 'empty' {{.*}} none of its launches can succeed
KERNEL(empty)
void noBlocks(int *P) { empty<<<0, 128>>>(P); }

// One size lies deeper than the budget goes. The other launch has its own.
// CHECK-DAG: 'deep' {{.*}} no bound proved: the analysis used up its budget
// CHECK-DAG: 'beside' {{.*}} block 64,1,1
KERNEL(deep)
KERNEL(beside)
template <int N> static int step(int X) { return step<N - 1>(X) + 1; }
template <> int step<0>(int X) { return X; }
void tooDeep(int *P) { deep<<<1, step<60>(4)>>>(P); }
static void inner(int *P, int Threads) { beside<<<1, Threads>>>(P); }
void outer(int *P) { inner(P, 64); }

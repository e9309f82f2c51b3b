// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 %s -c -o k.o
// RUN: %{cxx} --subarch-profile-generate
// RUN: subarch-clang++ --subarch-profile-generate k.o -pthread -o record

// Two runs, each with four threads in each of two processes.
// RUN: env SUBARCH_PROFILE_DIR=a/b ./record 96 && env SUBARCH_PROFILE_DIR=a/b ./record 96
// RUN: ls a/b | count 4
// RUN: %{cxx} --subarch-profile-use=a/b -Rpass=subarch -MD 2>&1 | %strict %s
// RUN: grep -q a/b/launches k.d
// CHECK: remark: kernel 'step' on gfx90a: copy 'specialized1_step' for block 96,1,1, grid 7,1,1, arguments 1:i64=-5000000000; from the block of 1600002 of 1600002 recorded launches
// CHECK: remark: kernel 'step' on gfx90a: copy 'specialized2_step' for block 96,1,1, {{.*}}; from other launches with that block

// RUN: echo '{"version":1,"prof' > a/b/cut.json
// RUN: %{cxx} --subarch-profile-use=a/b -Rpass=subarch 2>&1 | %strict %s --check-prefix=CORRUPT
// CORRUPT: warning: subarch: ignoring a corrupt profile: a/b/cut.json: not JSON
// CORRUPT: remark: {{.*}} 1600002 recorded launches
// CORRUPT: remark: {{.*}} other launches with that block
// RUN: rm a/b/cut.json && %{cxx} --subarch-profile-use=a/b -DSIZE=int 2>&1 | %strict %s --check-prefix=STALE
// RUN: %{cxx} --subarch-profile-use=a/b -DSIZE=int -save-temps 2>&1 | %strict %s --check-prefix=STALE
// STALE: warning: subarch: the profile 'a/b' is stale or another program's: it lacks 1 of this file's kernels, such as 'step'
// RUN: %{cxx} --subarch-profile-use=a 2>&1 | %strict %s --check-prefix=EMPTY
// EMPTY: warning: subarch: there is no profile in 'a'
// RUN: not %{cxx} --subarch-profile-use=missing 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: --subarch-profile-use: cannot read 'missing'
// RUN: env SUBARCH_PROFILE_DIR=k.o/x ./record 96 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// UNWRITABLE: subarch: cannot write a profile in 'k.o/x': Not a directory
// RUN: env SUBARCH_PROFILE_DIR=/sys/profiles ./record 96 2>&1 | FileCheck %s --check-prefix=FORBIDDEN
// FORBIDDEN: cannot write a profile in '/sys/profiles': {{Operation not permitted|Permission denied|Read-only}}

#ifndef SIZE
#define SIZE long
#endif

extern "C" __global__ void step(SIZE *X, SIZE Size, int Step) {
  X[threadIdx.x] = Size + Step;
}
__global__ void unused(int *X) { X[threadIdx.x] = 0; }

// A runtime that keeps no log.
static thread_local dim3 Pushed[2];
extern "C" {
hipError_t __hipPushCallConfiguration(dim3 Grid, dim3 Block, size_t,
                                      hipStream_t) {
  Pushed[0] = Grid, Pushed[1] = Block;
  return hipSuccess;
}
int __hipPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *, void **) {
  *Grid = Pushed[0], *Block = Pushed[1];
  return 0;
}
hipError_t hipLaunchKernel(const void *, dim3, dim3, void **, size_t,
                           hipStream_t) {
  return hipSuccess;
}
void **__hipRegisterFatBinary(void *) { return nullptr; }
int __hipRegisterFunction(void **, void *, void *, void *, int, void *, void *,
                          void *, void *, void *) {
  return 0;
}
void __hipUnregisterFatBinary(void **) {}

int atoi(const char *);
int fork();
int wait(int *);
int pthread_create(unsigned long *, void *, void *(*)(void *), void *);
int pthread_join(unsigned long, void **);
}

static void *work(void *Text) {
  for (int I = 0; I < 100000; ++I)
    step<<<7, atoi((char *)Text)>>>(nullptr, (SIZE)-5000000000, I);
  return nullptr;
}

int main(int, char **Words) {
  // The child must not count this one again.
  step<<<7, atoi(Words[1])>>>(nullptr, (SIZE)-5000000000, 0);
  int Child = fork();
  unsigned long Threads[4];
  for (unsigned long &Thread : Threads)
    pthread_create(&Thread, nullptr, work, Words[1]);
  for (unsigned long Thread : Threads)
    pthread_join(Thread, nullptr);
  if (Child)
    wait(nullptr);
}

// An abandoned launch leaves its configuration to the launch around it.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=inferred %with-runtime %s --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s
// RUN: %levels --levels=inferred %with-runtime %s --target-subarchs=gfx90a -DCALLBACK | FileCheck %s
// CHECK: 512 512 512 64 64
// CHECK: all levels agree

#include "runtime.h"

extern "C" int _setjmp(void *);
extern "C" void _longjmp(void *, int);

static int *Out = allocate<int>(8);
#define KERNEL(Name)                                                           \
  static __global__ void Name(int *X) { *X = blockDim.x; }
KERNEL(inner)
KERNEL(byException)
KERNEL(byReturn)
KERNEL(byJump)
KERNEL(aroundLabelled)
KERNEL(aroundNothing)

static int *fail() { throw 1; }
static void abandon() { inner<<<1, 512>>>(fail()); }
#ifdef CALLBACK
static void (*volatile Work)() = abandon;
#else
#define Work abandon
#endif
static int *attempt() {
  try {
    Work();
  } catch (int) {
  }
  return Out;
}

static int *giveUp(bool Always) {
  inner<<<1, 512>>>(({
    if (Always)
      return Out + 1;
    Out;
  }));
  return Out;
}

static long Place[64];
static int *jump() {
  if (!_setjmp(Place))
    inner<<<1, 512>>>((_longjmp(Place, 1), Out));
  return Out + 2;
}

// Nothing in the name of this stub says that it is one.
__global__ void labelled() asm("my_kernel");
__global__ void labelled() {}

int main() {
  byException<<<1, 64>>>(attempt());
  byReturn<<<1, 64>>>(giveUp(true));
  byJump<<<1, 64>>>(jump());
  aroundLabelled<<<1, 64>>>((labelled<<<1, 512>>>(), Out + 3));
  aroundNothing<<<1, 64>>>(Out + 4);
  for (int I = 0; I < 5; ++I)
    printf("%d ", Out[I]);
  printf("\n");
}

// All but one of these may be waiting for another block.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 --subarch-private-templates -Rpass-missed=subarch -c %s -o %t.o 2>&1 \
// RUN:   | grep -c 'its blocks may wait' | grep -x 6

#define WAIT(Name, Loop)                                                       \
  template <typename T> __global__ void Name(T *X) {                           \
    X[1] = blockDim.x;                                                         \
    Loop;                                                                      \
  }

static __device__ int peek(volatile int *X) { return *X; }

WAIT(byCall, while (!peek(X)){})
WAIT(byFence, while (!*X) __threadfence())
WAIT(byClobber, while (!*X) asm volatile("" :: : "memory"))
WAIT(byCache, while (!*X) __builtin_amdgcn_buffer_wbinvl1())
WAIT(byBuffer, while (!__builtin_amdgcn_raw_buffer_load_b32(
                   __builtin_amdgcn_make_buffer_rsrc(X, 0, 4, 0), 0, 0, 1)){})

static __device__ int peekEither(volatile int *X) { return *X; }
static __device__ int peekShared(volatile int *X) { return *X; }
static __device__ int *tile() {
  __shared__ int Tile[64];
  return Tile;
}
WAIT(byEither, while (!peekEither(tile()) || !peekEither(X)){})
// No other block can write what this one reads.
WAIT(withinBlock, while (!peekShared(tile() + 1)){})

void launch(int *X) {
  byCall<<<9, 64>>>(X);
  byFence<<<9, 64>>>(X);
  byClobber<<<9, 64>>>(X);
  byCache<<<9, 64>>>(X);
  byBuffer<<<9, 64>>>(X);
  byEither<<<9, 64>>>(X);
  withinBlock<<<9, 64>>>(X);
}

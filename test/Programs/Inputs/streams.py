# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The generator's kernels that move memory: element-wise ones, stride loops and wide copies.

Each is launched with counts on both sides of a merged block's and a batch's end. Its
arrays end just before a page that cannot be read.
"""

HEADER = """
struct alignas(16) Quad { unsigned A, B, C, D; };
struct alignas(16) TwoQuads { Quad First, Second; };
extern "C" char *mmap(void *, size_t, int, int, int, long);
extern "C" int mprotect(void *, size_t, int);
// Skew moves it off its alignment.
template <typename T> __attribute__((noinline)) T *fenced(int Slot, int Count, int Skew = 0) {
  const size_t Size = 1 << 18;
  static char *Ends[3];
  if (!Ends[Slot])
    mprotect(Ends[Slot] = mmap(0, 2 * Size, 3, 0x22, -1, 0) + Size, Size, 0);
  T *Start = (T *)(Ends[Slot] - ((Count + Skew) * sizeof(T) + 15) / 16 * 16) + Skew;
  for (T *At = Start - 4; At + 1 <= (T *)Ends[Slot]; ++At)
    *At = T{(unsigned char)(unsigned(At - Start + Slot) * 2654435761U >> 25)};
  return Start;
}
template <typename T> void digest(unsigned *Out, const T *Start, int Count) {
  for (auto *At = (const unsigned char *)(Start - 4); At < (const unsigned char *)(Start + Count) || size_t(At) % 16; ++At)
    Out[0] = Out[0] * 33 + *At;
}
inline int opaque(volatile int N) { return N; }
"""
TYPES = ["float", "float", "int", "double", "unsigned char", "short", "long"]
INDICES = ["blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x + blockDim.x * size_t(blockIdx.x)"]
VALUES = [
    "X[I] * 3 + Y[I]", "X[I] > 60 ? X[I] : Y[I] / 2", "I % 7 + threadIdx.x + blockIdx.x * 3 + gridDim.x",
    "X[I] + Z[I / 5]", "X[I] + Z[int(X[I]) % N]", "X[I] + Z[0] + Z[blockIdx.x]", "X[I] + (I ? Z[I - 1] : 0)",
    "int(X[I]) % 3 ? X[I] : int(X[I]) & 4 ? Z[I] : 100 / (int(X[I]) | 1)", "X[I] + Z[N - 1 - I]", "X[I] + I / M",
]
ROUNDS = [
    "Sum += X[I] * Z[I];", "Sum = Sum * 0.75f + X[I];", "Y[I] = X[I] + Sum++;", "Sum += Z[int(X[I]) % N];",
    "if (X[I] > Sum) Sum = X[I] + I / M;", "Y[I] += X[I];", "if (X[I] == 77) break; Sum += X[I];",
    "Y[I] = X[I / 2]; Sum += X[N - 1 - I];",
]


def element_wise(rng, block):
    index = f"{rng.choice(['int', 'int', 'unsigned', 'long'])} I = {rng.choice(INDICES)};"
    store = f"Y[I] = {rng.choice(VALUES)};"
    whole = f"(N + {block - 1}) / {block}"
    return rng.choice([
        (f"{index} if (I < N) {store}", whole, block),
        (f"{index} if (I >= N || M == 5) return; {store}", f"{whole} + opaque(5)", block),
        (f"{index} if (I < N && I >= M / 2) {store}", whole, block),
        (f"{index} for (; I < N; I += blockDim.x * gridDim.x) {store}", whole, block),
        (f"int Column = {INDICES[0]}, Row = blockIdx.y * blockDim.y + threadIdx.y, I = Row * M + Column;"
         f"if (Column < M && I < N) {store}", "dim3((M + 15) / 16, (N / M + 4) / 4)", "dim3(16, 4)")])


def stride_loop(rng, block):
    loop = rng.choice(["for (int I = threadIdx.x; I < N; I += blockDim.x)",
                       "for (long I = N - 1 - int(threadIdx.x); I >= 0; I -= blockDim.x)",
                       "for (unsigned I = threadIdx.x; I < N; I += blockDim.x * gridDim.x + (M & 1))"])
    # Any other element would race with the thread that stores to it.
    first = loop.split(" = ", 1)[1].split(";")[0]
    return (f"float Sum = 0; {loop} {{ {rng.choice(ROUNDS)} }} if (threadIdx.x < N) Y[{first}] += int(Sum) % 99;",
            1, block)


def wide_copy(rng, block):
    copy = rng.choice(["Y[I] = X[I];", "{ auto Kept = Y[I]; Y[I] = Z[I]; Y[N + I] = Kept; }"])
    return f"int I = {INDICES[0]}; if (I < N) {copy}", f"(N + {block - 1}) / {block}", block


def write(rng):
    """Returns a kernel, and host code that launches it and adds the results to Out[0]."""
    kind = rng.choice([element_wise] * 3 + [stride_loop] * 2 + [wide_copy])
    threads = rng.choice([32, 64, 64])
    body, grid, block = kind(rng, threads)
    out = rng.choice(["Quad", "TwoQuads"] if kind is wide_copy else TYPES)
    source = out if kind is wide_copy or rng.random() < 0.7 else rng.choice(TYPES)
    restrict = rng.choice(["", "__restrict__"])
    kernel = (f"{rng.choice(['', 'static'])} __global__ void stream({out} *{restrict} Y, const {source} *X, "
              f"const {source} *Z, int N, int M) {{ {body} }}")
    counts = [1, *(threads * blocks + near for blocks in rng.sample([2, 3, 4, 8, 9], 2) for near in (-1, 0, 1))]
    counts.append(rng.randint(600, 1200))
    length = "2 * N" if kind is wide_copy else "N"
    # In place, as long as each thread keeps to its own element.
    shares = source == out and not restrict and "/ 2]" not in body and "- I]" not in body
    return kernel, f"""static const int Counts[] = {{{', '.join(map(str, counts))}}};
      for (int Turn = 0; Turn < {2 * len(counts)}; ++Turn) {{
        int N = opaque(Counts[Turn / 2]), M = opaque({rng.choice([64, 128, 130])} + Turn % 3 / 2);
        auto *Y = fenced<{out}>(0, {length}, opaque(Turn == 5));
        auto *X = fenced<{source}>(1, N, opaque(Turn == 10)), *Z = fenced<{source}>(2, N);
        {'if (opaque(Turn % 2)) X = Y;' * shares}
        stream<<<{grid}, {block}>>>(Y, X, Z, N, M);
        digest(Out, Y, {length}); }}"""

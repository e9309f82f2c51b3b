# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""generate.py STAND-IN FIRST-SEED COUNT FLAG...

Writes random programs of two files, and has levels.py compare each level with
`off`. Starting compilers takes most of the time, so a batch of programs shares its
files, each in a namespace of its own. A failing batch stays in the working folder.
"""

import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "Inputs"))
import levels
import sizes
import streams

HEADER = """#include "runtime.h"
extern "C" int atoi(const char *);
inline void show(int Program, const unsigned *Out) {
  unsigned Hash = 0;
  for (int I = 0; I < 64; ++I)
    Hash = Hash * 31 + Out[I];
  printf("program %d: %08x, failed %d\\n", Program, Hash, !!cudaGetLastError());
}
extern unsigned *Zeros;
typedef void (*Launchable)(unsigned *, const unsigned *, int, int);
Launchable throughOtherFile(Launchable);
"""
# Each adds to V. T is the thread's place in its block, which has Size threads.
BODIES = {
    "index": "int I = blockIdx.x * blockDim.x + threadIdx.x; V += I / (M | 1) + I % 24 + gridDim.x;",
    "stride": "for (int I = blockIdx.x * Size + T; I < N % 600; I += Size * gridDim.x) V += I * I;",
    "reduce": """__shared__ unsigned Part[1024]; Part[T] = V + T; __syncthreads();
      for (unsigned S = blockDim.x / 2; S; S /= 2) {
        if (T < S) Part[T] += Part[T + S];
        __syncthreads(); }
      V += Part[0];""",
    "shuffle": "if (Size % 2 == 0) V += fromNeighbour(V + T * 3);",
    "call": "V += apart(N);",
    # A launch may meet the conditions that these propose, or miss them by little.
    "covered": """for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N; I += blockDim.x * gridDim.x)
        V += I * 5 + 1;""",
    "checked": "if (long I = blockIdx.x * long(blockDim.x) + threadIdx.x; I < N) V += I + 3;",
    "ordered": "if (N > M) V += In[T]; else V ^= 77; if (N / 4 > int(blockIdx.x)) V *= 3;",
    "divided": """if (M) V += int(V * 0x9e3779b9U + T | 1) / M + (T * 0xfffffff1U) % unsigned(M) + int(T) / M
        + (long(T) - 9 << 40) % M + (T * 0xf1357aea2e62a9c5UL) / (unsigned long)M;""",
    "offset": "V += In[int(blockIdx.x * blockDim.x + threadIdx.x) * (M & 7) + N % 5 + 4] + In[T * 2] + In[T * 2 + 1];",
}
# What works on a GPU though C++ leaves it undefined, as long as no compiler knows the values.
IDIOMS = {
    "mask": "V += (T * 2654435761U & (1U << M) - 1) + ((1U << blockDim.x) - 1) + (-N >> M);",
    "wide mask": "V += ((1UL << blockDim.x) - 1) % 1000003 + (T + 5UL << M * 2 >> 31);",
    "rotate": "{ unsigned X = V * 0x9e3779b9U + T, By = M & 32 ? 32 : M & 31; V += X << By | X >> (32 - By); }",
    "digits": "for (int I = 0; I < (M & 7); ++I) V += (T + 77) * 0x1010101U >> I * 8 & 255;",
    "hash": """{ int I = blockIdx.x * blockDim.x + threadIdx.x, H = I * 73856093 % (N | 1);
        V += (H < 0 ? H + 7 : H) + (I * 0x2545f491 ^ N * 19349663) / 8; }""",
    "wrap": "V += (int(T) + N * 0x400000 + 0x7ffffff0 < 0) + __builtin_abs(int(blockDim.x) << 25) % 9;",
    "zeros": "V += __builtin_clz(M) + __builtin_ctz(blockDim.x - 64);",
    "unfit": "V += int(N * 1e7f) + unsigned(100.f - blockDim.x) + int(M > 3 ? 4e9f : float(T));",
    "float": """{ float Sum = 0, Weight = 1;
        for (int I = 0; I < (M & 7); ++I) Sum += (Weight *= 0.7f) * N + T / float(blockDim.x);
        V += __builtin_bit_cast(unsigned, Sum); }""",
    "by zero": "V += T / (blockDim.x - 64) + N % M + (T + 9) / (gridDim.x - 2) + (M - 3) / (N - 500);",
    "unused quotient": "{ unsigned Share = (T + 1000) / M; V += M ? Share : 11; V += (N << 31 | T / 2000) / (M | 1); }",
    "unset": """{ unsigned Few[6]; for (int I = 0; I < (M & 3); ++I) Few[I] = T * I + N;
        _Pragma("unroll") for (int I = 0; I < 6; ++I)
          if (Few[I] > 502) { asm(""); if (I < (M & 3)) V += Few[I]; } }""",
    "restrict": """{ unsigned *Own = Out + 128 + blockIdx.x * Size; Own[T] = V + T; __syncthreads();
        for (unsigned D = 1; D < blockDim.x; D *= 2) {
          unsigned Left = T >= D ? Own[T - D] : 0; __syncthreads();
          Own[T] += Left; __syncthreads(); }
        V += Own[T]; }""",
    "inlined restrict": "{ __shared__ unsigned Row[1024]; Row[T] = V + T; V += scan(Row, T); }",
}
# Each adds to Own[0] what other lanes of its warp have stored, with no barrier.
IN_STEP = [
    " ".join(f"if (blockDim.x >= {2 * d}) Own[0] += Own[{d}];" for d in (16, 8, 4, 2, 1)),
    "for (unsigned D = blockDim.x % 48 / 2; D; D /= 2) Own[0] += Own[D & 31];",
    "Own[0] += Own[M & 31]; Own[0] *= 3; Own[0] += Own[N & 31]; Own[0] ^= Own[M + 1 & 31];",
    "for (int I = 0; I < (M & 7); ++I) Own[I * (N & 7) & 31] += Own[0] + I;",
    "Own[32 - T % 32 + threadIdx.z] = T; Own[0] += Own[32 - T % 32];",
]


class Kernel:
    """A kernel, where it is defined, and what the program does around its launches."""

    def __init__(self, program, number):
        self.program, rng = program, program.rng
        self.home = rng.randrange(2)
        self.linkage = rng.choice(["static", "static", "template", "template", "template",
                                   "inline", "instantiated", "exported"])
        self.trait = rng.choice(program.traits)
        self.block = rng.choice([32, 64, 128, 256])
        self.bounds, suffix = "", ""
        if self.trait in ("cooperative", "persistent"):
            suffix = "_resident"
        if self.trait == "capped" or (self.trait == "cooperative" and rng.random() < 0.5):
            self.bounds, cap = rng.choice(program.caps)
            suffix += f"_cap{cap}"
        if self.trait == "instep":
            suffix = "_instep"
        self.name = f"k{number}{suffix}"
        self.use = self.name + ("<int>" if self.linkage in ("template", "instantiated") else "")
        self.handle = f"(const void *){self.use}"
        alone = self.linkage == "static" or (self.linkage == "exported" and program.keeps_promise)
        self.files = [self.home] if alone else [0, 1]

    def body(self):
        rng = self.program.rng
        parts = [BODIES[kind] for kind in rng.sample(sorted(BODIES), rng.choice([0, 1, 1]))]
        # A queried grid would need more memory than these have.
        if self.trait != "persistent":
            parts += [IDIOMS[kind] for kind in rng.sample(sorted(IDIOMS), rng.choice([0, 1, 1, 2]))]
        if self.trait == "variable":
            variable = rng.choice(["Total", "Totals<int>", "PerFile", "Local"])
            parts.append(f"static __device__ unsigned Local; if (T == 0) V += bump({variable});")
        elif self.trait == "shared":
            parts.append("extern __shared__ unsigned Wide[]; Wide[12000 + T] = V; __syncthreads();"
                         "V += Wide[12000 + Size - 1 - T];")
        elif self.trait == "instep":
            place = rng.choice(["Lanes", "Out + 16384 + blockIdx.x * 2 * (Size + 32)"])
            parts.append(f"__shared__ unsigned Lanes[2048]; unsigned *Own = {place} + T / 32 * 32 + T;"
                         f"Own[0] = T + V; Own[32] = 1; __syncthreads(); {rng.choice(IN_STEP)}"
                         "__syncthreads(); V += Own[0];")
        elif self.trait == "cluster":
            parts.append("V += clusterWidth();")
        elif self.trait in ("capped", "cooperative"):
            parts.append(f"V += heavy<{self.program.live}>(In, M & 3);")
        elif self.trait == "persistent":
            parts.append("for (int I = 0; I < N; ++I) V = V * 3 + In[I * blockDim.x + threadIdx.x];"
                         "waitForGrid(Out + 64);")
        return "\n  ".join([
            "unsigned Size = blockDim.x * blockDim.y, T = threadIdx.y * blockDim.x + threadIdx.x, V = M;",
            *parts, "atomicAdd(&Out[(T + blockIdx.x * 7) % 64], V);"])

    def define(self):
        program = self.program
        restrict = program.rng.choice(["", "__restrict__ "])
        parameters = f"(unsigned *{restrict}Out, const unsigned *In, int N, int M)"
        head = f"__global__ void {self.bounds} {self.name}{parameters}"
        definition = f"{head} {{\n  {self.body()}\n}}"
        if self.linkage in ("static", "exported"):
            prefix = "static " if self.linkage == "static" else ""
            program.files[self.home].top.append(prefix + definition)
            program.header += [] if prefix else [head + ";"]
        else:
            program.header.append(("inline " if self.linkage == "inline" else "template <typename> ")
                                  + definition)
        if self.linkage == "instantiated":
            program.header.append(f"template __global__ void {self.use}{parameters};")

    def step(self, code):
        """Has any file that can name the kernel run code, in its turn."""
        self.program.step(self.program.rng.choice(self.files), lambda file: code)

    def route(self, file, code):
        """Returns a pointer that holds the kernel at the launch, and has come some way."""
        rng, program = self.program.rng, self.program
        name = f"way{len(program.steps)}"
        peers = [kernel.use for kernel in program.kernels
                 if kernel.trait == "plain" and program.files.index(file) in kernel.files]
        other = rng.choice([self.use, *peers])
        linkage = rng.choice(["static ", "static ", ""])
        way = rng.choice(["choice", "getter", "table", "variable", "memory", "far"])
        if way == "choice":
            code.append(f"Launchable Chosen = A == 12345 ? {other} : {self.use};")
        elif way == "getter":
            file.top.append(f"{linkage}Launchable {name}(int I) {{ return I ? {self.use} : {other}; }}")
            code.append(f"Launchable Chosen = {name}(A != 12345);")
        elif way == "table":
            file.top.append(f"{linkage}Launchable {name}[] = {{{other}, {self.use}}};")
            code.append(f"Launchable Chosen = {name}[A != 12345];")
        elif way == "variable":
            file.top.append(f"{linkage}Launchable {name};")
            code.append(f"if (!{name}) {name} = {self.use}; Launchable Chosen = {name};")
        elif way == "memory":
            # The launcher runs what the launch before it left, if that takes any block.
            code.append(f"Launchable Chosen = {'swapLast' if self.trait == 'plain' else 'remember'}({self.use});")
        else:
            code.append(f"Launchable Chosen = throughOtherFile({self.use});")
        return "Chosen"

    def launch(self, shared=0):
        rng = self.program.rng

        def write(file):
            code = []
            block = rng.choice([self.block, self.block, f"dim3({self.block // 2}, 2)",
                                file.value(code, rng.randrange(3))])
            grid = rng.choice([2, 2, 4, f"(({file.value(code, 1)}) & 2) + 2"])
            n, m = rng.choice([500, "A"]), rng.choice([3, 6, "B", "B", rng.choice([0, 32, 33, -1])])
            if rng.random() < 0.4:
                block, n = self.block, rng.choice(["(A & 511) + 256", "(A & 768) + 256", 512])
                grid = rng.choice([f"({n} + {block - 1}) / {block}", f"({n} - 1) / {block} + 1",
                                   f"({n}) / {block}", f"({n} + {block - 2}U) / {block}"])
            zeros = rng.choice(["Zeros", "Zeros", "Zeros + (B & 5)"])
            kernel = self.route(file, code) if rng.random() < 0.4 else self.use
            form = rng.random()
            if form < 0.7:
                code.append(f"{kernel}<<<{grid}, {block}, {shared}>>>(Out, {zeros}, {n}, {m});")
                return " ".join(code)
            code.append(f"int N = {n}, M = {m}; void *All[] = {{&Out, &Zeros, &N, &M}};")
            if form < 0.85:
                code.append(f"cudaLaunchKernel((const void *){kernel}, {grid}, {block}, All, {shared}, 0);")
            else:
                key = rng.choice(["Overlap", "Priority"] + ["Cluster"] * (self.trait == "cluster") * 2)
                code.append(f"LaunchAttribute One = {{LaunchAttribute::{key}, {{2, 1, 1}}}};"
                            f"LaunchConfig Config = {{dim3({grid}), dim3({block}), {shared}, 0, &One, {rng.randrange(2)}}};"
                            f"cudaLaunchKernelExC(&Config, (const void *){kernel}, All);")
            return " ".join(code)

        self.program.step(rng.choice(self.files), write)

    def query(self):
        self.step(f"cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Told, {self.handle}, {self.block}, 0);")

    def exercise(self):
        rng = self.program.rng
        allow = f"cudaFuncSetAttribute({self.handle}, MaxDynamicShared, 53248);"
        if self.trait == "shared" and len(self.files) == 2 and rng.random() < 0.5:
            self.program.header.append(
                f"inline void run_{self.name}(unsigned *Out) {{ static bool Done = false;"
                f"if (!Done) {allow} Done = true;"
                f"{self.use}<<<2, {self.block}, 53248>>>(Out, Zeros, 9, 5); }}")
            for file in self.files:
                self.program.step(file, lambda _: f"run_{self.name}(Out);")
        elif self.trait == "persistent":
            self.query()
            # The grid may grow with a bound, so what it computes is not compared.
            self.step(f"{self.use}<<<Told * Multiprocessors, {self.block}>>>(Scratch, Zeros, 32, B);"
                      "for (int I = 0; I < 65; ++I) Scratch[I] = 0;")
        elif self.trait == "cooperative":
            grid = rng.choice([2, 4, 8])
            self.step("int N = 1, M = 2; void *All[] = {&Out, &Zeros, &N, &M};"
                      f"cudaLaunchCooperativeKernel({self.handle}, {grid}, {self.block}, All, 0, 0);")
        else:
            if self.trait == "shared":
                self.step(allow)
            elif self.trait == "cluster":
                self.step(f"cudaFuncSetAttribute({self.handle}, ClusterWidth, 2);")
            elif rng.random() < 0.2:
                self.query()
            for _ in range(rng.choice([1, 2, 3])):
                self.launch(53248 if self.trait == "shared" else 0)


class Program:
    def __init__(self, seed, nvidia, keeps_promise, traits):
        self.seed, self.keeps_promise, self.traits = seed, keeps_promise, traits
        self.rng = random.Random(seed)
        self.files = [sizes.Expressions(self.rng) for _ in range(2)]
        self.steps = []
        # On sm_90 and gfx90a.
        self.live = 40 if nvidia else 70
        self.caps = [("__launch_bounds__(1024, 2)", 32), ("__launch_bounds__(512, 3)", 40)] if nvidia else [
            ("__launch_bounds__(1024, 8)", 64), ("__attribute__((amdgpu_waves_per_eu(8)))", 64)]
        self.header = [
            "inline int Told; inline __device__ unsigned Total; static __device__ unsigned PerFile;",
            "template <typename> __device__ unsigned Totals;",
            "static Launchable swapLast(Launchable K) "
            "{ static Launchable Last; Launchable Old = Last ? Last : K; Last = K; return Old; }",
            "static Launchable remember(Launchable K) "
            "{ static Launchable Seen[4]; static unsigned N; return Seen[N++ % 4] = K; }",
            "inline __device__ __attribute__((noinline)) unsigned apart(int N) "
            "{ return blockDim.x * N + threadIdx.x / 3; }"]
        self.kernels = [Kernel(self, number) for number in range(self.rng.choice([1, 2, 2]))]
        for kernel in self.kernels:
            kernel.define()
        for kernel in self.kernels:
            kernel.exercise()
        if self.rng.random() < 0.5:
            kernel, launches = streams.write(self.rng)
            self.files[0].top.append(kernel)
            self.step(0, lambda _: launches)

    def step(self, number, write):
        file, name = self.files[number], f"step{len(self.steps)}"
        code = write(file)
        file.top.append(f"void {name}(unsigned *Out) {{ {code} }}")
        self.header.append(f"void {name}(unsigned *Out);")
        self.steps.append(f"p{self.seed}::{name}(Out);")

    def scoped(self, lines):
        return "\n".join([f"namespace p{self.seed} {{", *filter(None, lines), "}\n"])

    def run(self):
        return (f"{{ unsigned *Out = allocate<unsigned>(1 << 15); {' '.join(self.steps)} "
                f"show({self.seed}, Out); }}\n")


def write_batch(programs):
    Path("batch.h").write_text(HEADER + sizes.PRELUDE + streams.HEADER + """
extern unsigned *Scratch;
inline __device__ unsigned bump(unsigned &Variable) { return Variable += blockIdx.x == 0; }
static __device__ __forceinline__ unsigned scan(unsigned *__restrict__ Row, unsigned T) {
  for (unsigned D = 1; D < blockDim.x; D *= 2) {
    __syncthreads();
    unsigned Left = T >= D ? Row[T - D] : 0;
    __syncthreads();
    Row[T] += Left;
  }
  return Row[T];
}
inline __device__ unsigned clusterWidth() {
#ifdef __NVPTX__
  return __nvvm_read_ptx_sreg_cluster_nctaid_x();
#else
  return 1;
#endif
}
""" + "".join(program.scoped(program.header) for program in programs))
    endings = ["""
unsigned *Zeros, *Scratch;
void tell(int, int);
int main(int Count, char **Words) {
  Zeros = allocate<unsigned>(1 << 17);
  Scratch = allocate<unsigned>(65);
  for (int I = 1; I + 1 < Count; I += 2) {
    A = atoi(Words[I]), B = atoi(Words[I + 1]);
    tell(A, B);
""" + "".join(program.run() for program in programs) + "  }\n}\n",
               "void tell(int NewA, int NewB) { A = NewA, B = NewB; }\n"
               "Launchable throughOtherFile(Launchable K) { return K; }\n"]
    for number, ending in enumerate(endings):
        Path(f"file{number}.cu").write_text('#include "batch.h"\n' + "".join(
            program.scoped(program.files[number].top) for program in programs) + ending)


def check_batch(stand_in, seeds, flags):
    turn = seeds[0] // len(seeds)
    nvidia = any("sm_" in flag for flag in flags)
    extra = {0: ["whole"], 1: ["private"], 2: ["declared"], 4: ["whole"], 5: ["private"],
             6: ["record", "profile"]}.get(turn % 8, [])
    traits = ["plain"] * 5 + ["instep"] * 2 + ["variable"] * 2 + ["shared"] + ["cluster"] * nvidia
    options = ["--subarch-freestanding", "-Wno-c++11-narrowing", f"-I{Path(__file__).parent}"]
    if turn % 3 == 0:
        options.append("-fPIC")
    # Each file of the stand-in's linked image keeps its own variables.
    if nvidia and turn % 4 == 1:
        options += ["-fgpu-rdc", "--no-offload-new-driver"]
        traits = [trait for trait in traits if trait != "variable"]
    # Registers matter only to these traits, which take far longer to compile.
    if turn % 9 == 0:
        traits += ["capped", "cooperative", "persistent"] * 2
    else:
        options += ["-Xarch_host", "-O0" if turn % 5 else "-O2", "-Xcuda-ptxas", "-O0"]
    write_batch([Program(seed, nvidia, "whole" in extra, traits) for seed in seeds])
    rng = random.Random(turn)
    program = levels.Program(
        stand_in, ["file0.cu", "file1.cu"],
        [*options, *flags],
        [str(rng.choice([*sizes.SIZES, rng.randint(-9, 1100)])) for _ in range(4)])
    return levels.compare(program, ["inferred", "specialized", *extra])


def main(stand_in, first, count, *flags):
    seeds = range(int(first), int(first) + int(count))
    launches = copies = merged = changed = 0
    size = min(len(seeds), 100)
    for start in range(0, len(seeds), size):
        batch = seeds[start:start + size]
        runs, problems = check_batch(Path(stand_in), batch, flags)
        if problems:
            print(f"the batch from seed {batch[0]} differs", *problems, sep="\n  ")
            return 1
        launches += len(runs["off"].launches)
        copies += runs["specialized"].copies()
        merged += sum(map(levels.is_merged, runs["specialized"].launches))
        changed += sum(stock["executed"] != ours["executed"]
                       for stock, ours in zip(runs["off"].launches, runs["inferred"].launches))
    print(f"{len(seeds)} programs agree in {launches} launches; "
          f"proofs change {changed}, and {copies} reach copies, {merged} merged")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures what a guard and the recorder add to a launch, with an empty runtime."""

import argparse
import itertools
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

LAUNCHES = 20_000_000
PROGRAM = f"""
__global__ void k(int *x, int n, int m) {{
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] = BODY;
}}
void hint(int *x, int n, int m) {{ k<<<(n + 255) / 256, 256>>>(x, n, m); }}
void (*volatile far)(int *, int, int) = k;
int main() {{
  int *x = nullptr, n = 2000, m = 7;
  void *arguments[] = {{&x, &n, &m}};
  for (int i = 0; i < {LAUNCHES}; ++i)
#ifdef BY_STUB
    far<<<8, 256, 0, (hipStream_t)&i>>>(x, n, m);
#else
    hipLaunchKernel((const void *)far, 8, 256, arguments, 0, (hipStream_t)&i);
#endif
}}
"""
BODIES = {
    "no division": "m",
    "2 divisors": "i / m + i % (m + 1)",
    "6 divisors": "i / m + i / (m + 1) + i / (m + 2) + i / n + *(long *)x / m + *(long *)x / n",
}
RUNTIME = """
typedef struct { unsigned x, y, z; } dim3;
static dim3 grid, block;
static void *stream;
int __hipPushCallConfiguration(dim3 g, dim3 b, long shared, void *s) {
  grid = g, block = b, stream = s;
  return 0;
}
int __hipPopCallConfiguration(dim3 *g, dim3 *b, long *shared, void **s) {
  *g = grid, *b = block, *shared = 0, *s = stream;
  return 0;
}
""" + "".join(
    f"long {name}() {{ return 0; }}\n"
    for name in [
        "hipLaunchKernel", "hipStreamIsCapturing", "__hipRegisterFatBinary",
        "__hipRegisterFunction", "__hipUnregisterFatBinary",
    ]
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    compiler = parser.parse_args().bin.resolve() / "subarch-clang"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "k.hip").write_text(PROGRAM)
        Path(scratch, "runtime.c").write_text(RUNTIME)
        builds = [("bounds=off", "no division"), *(("bounds=specialized", body) for body in BODIES),
                  ("profile-generate", "no division")]
        for form, (flag, body) in itertools.product(["BY_STUB", "BY_POINTER"], builds):
            subprocess.run(
                [str(compiler), "--subarch-freestanding", "--target-subarchs=gfx90a", "-O2",
                 f"-D{form}", f"-DBODY={BODIES[body]}", f"--subarch-{flag}",
                 "-no-hip-rt", "k.hip", "runtime.c"],
                cwd=scratch, check=True,
            )
            times = []
            for _ in range(7):
                start = time.perf_counter()
                subprocess.run(["./a.out"], cwd=scratch, check=True)
                times.append(time.perf_counter() - start)
            each = statistics.median(times) / LAUNCHES * 1e9
            print(f"{form:12}--subarch-{flag:20}{body:12}{each:6.1f} ns a launch", flush=True)


if __name__ == "__main__":
    main()

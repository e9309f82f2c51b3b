#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Times a compile at one size and at ten times that size, beside stock clang."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

KERNEL = "static __global__ void k{0}(int *X) {{ X[threadIdx.x] = blockDim.x; }}\n"


def kernels(count: int) -> str:
    return "".join(KERNEL.format(i) + f"void f{i}(int *X) {{ k{i}<<<1, 64>>>(X); }}\n"
                   for i in range(count))


def sites(count: int) -> str:
    body = "".join(f"  k0<<<{i + 1}, 64>>>(X);\n" for i in range(count))
    return KERNEL.format(0) + f"void f(int *X) {{\n{body}}}\n"


def host_depth(count: int) -> str:
    chain = "".join(f"static void f{i + 1}(int *X, int N) {{ log(); f{i}(X, N); }}\n"
                    for i in range(count))
    return (KERNEL.format(0) + "void log();\nstatic void f0(int *X, int N) { k0<<<1, N>>>(X); }\n"
            + chain + f"void f(int *X) {{ f{count}(X, 64); }}\n")


def device_depth(count: int) -> str:
    """Every kernel reaches the whole chain."""
    start = "static __device__ __attribute__((noinline)) int"
    chain = "".join(f"{start} d{i + 1}(int N) {{ return d{i}(N) ^ blockDim.x; }}\n"
                    for i in range(count))
    users = "".join(f"template <int> __global__ void k{i}(int *X) {{ *X = d{count}(*X); }}\n"
                    f"void f{i}(int *X) {{ k{i}<0><<<1, 64>>>(X); }}\n" for i in range(count))
    return f"{start} d0(int N) {{ return N; }}\n" + chain + users


SHAPES: dict[str, Callable[[int], str]] = {
    "kernels": kernels, "launch sites in one function": sites,
    "host call depth": host_depth, "device call depth and kernels": device_depth,
}


def measure(command: list[str]) -> tuple[float, float]:
    """CPU seconds, and the MiB of the largest process."""
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--level", default="inferred")
    options = parser.parse_args()
    print(f"| Grows | Build | At {options.size} | At {10 * options.size} | Time | Memory |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "k.hip")
        for name, shape in SHAPES.items():
            for level in ["off", options.level]:
                results = []
                for size in [options.size, 10 * options.size]:
                    source.write_text(shape(size))
                    results.append(measure([
                        str(options.bin / "subarch-clang++"), "--subarch-freestanding", "-O2",
                        "--target-subarchs=gfx90a", "--subarch-bounds=" + level,
                        "-c", str(source), "-o", str(source.with_suffix(".o"))]))
                cells = [f"{seconds:.2f} s, {memory:.0f} MiB" for seconds, memory in results]
                cells += [f"{large / small:.1f}x" for small, large in zip(*results)]
                build = "stock" if level == "off" else level
                print(f"| {name} | {build} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures the passes' share of the time of opt -O3 on modules of many kernels."""

import argparse
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

KERNEL = """
__global__ void __launch_bounds__({bound}) k{n}(float *x, int count) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i < count; i += gridDim.x * blockDim.x)
    x[i] = x[i] * {n}.5f + offset();
}}
"""
HELPER = "__device__ inline float offset() { return threadIdx.x % blockDim.x; }\n"


def output(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return result.stdout + result.stderr


def share(report: str) -> tuple[float, float]:
    """Wall seconds in Subarch's passes, and in all passes and analyses."""
    rows = re.findall(r"([\d.]+) \( *[\d.]+%\) +(?:\d+ +)?([A-Za-z].*)", report)
    ours = sum(float(time) for time, name in rows if name.startswith("subarch::"))
    totals = [float(time) for time, name in rows if name == "Total"]
    return ours, sum(totals[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--kernels", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    plugin = output(options.bin / "subarch", "config", "--plugin").strip()
    llvm = Path(output(options.bin / "subarch", "config", "--llvm-bindir").strip())

    print("target  kernels  Subarch (s)  all passes (s)  share", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        source, module = Path(scratch, "k.cu"), Path(scratch, "k.bc")
        for target in ["sm_90", "gfx90a"]:
            for count in options.kernels:
                kernels = (KERNEL.format(n=n, bound=128 << n % 3) for n in range(count))
                source.write_text(HELPER + "".join(kernels))
                output(
                    options.bin / "subarch-clang++", f"--target-subarchs={target}",
                    "--subarch-freestanding", "--cuda-device-only", "-O3", "-c",
                    "-emit-llvm", "-Xclang", "-disable-llvm-passes", source,
                    "-o", module,
                )
                runs = [
                    share(output(
                        llvm / "opt", f"-load-pass-plugin={plugin}", "-O3",
                        "-time-passes", "-disable-output", module,
                    ))
                    for _ in range(options.runs)
                ]
                ours = statistics.median(run[0] for run in runs)
                total = statistics.median(run[1] for run in runs)
                print(
                    f"{target:8}{count:7}{ours:13.3f}{total:16.2f}{ours / total:7.1%}",
                    flush=True,
                )


if __name__ == "__main__":
    main()

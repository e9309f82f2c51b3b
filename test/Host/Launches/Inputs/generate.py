# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""generate.py MOCK-RUNTIME FIRST-SEED SEEDS FLAG...

Writes random host programs, runs them against the mock runtime, and checks that
each launch lies inside the facts that the remarks report for its kernel.
"""

import json
import math
import random
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "Inputs"))
from sizes import PRELUDE, SIZES, Expressions

runtime, first, count, *flags = sys.argv[1:]


class Program(Expressions):
    def __init__(self, seed):
        super().__init__(random.Random(seed))
        self.top += [PRELUDE, "__device__ int Out;"]

    def shape(self, code):
        axes = [self.value(code, self.rng.randrange(3))]
        while len(axes) < 3 and self.rng.random() < 0.3:
            axes.append(self.rng.choice(["1", "2", "4", "B & 3", self.value(code, 1)]))
        return f"dim3({', '.join(axes)})"

    def site(self, kernel):
        code, v = [], self.name()
        grid, block = self.shape(code), self.shape(code)
        linkage = self.rng.choice(["static", "static", "inline", ""])
        top, launch = self.rng.choice([
            *[("", f"{kernel}<<<{grid}, {block}>>>(A, 5);")] * 4,
            ("", f"dim3 {v} = {block}; if (A & 16) {v}.y = 2; {kernel}<<<{grid}, {v}>>>(3, B);"),
            ("", f"dim3 {v} = {block}; [=] {{ {kernel}<<<2, {v}>>>(3, 5); }}();"),
            ("", f"for (int T = 32; T <= {self.constant()}; T *= 2) {kernel}<<<{grid}, T>>>(T, 5);"),
            ("", f"(A & 1 ? {kernel} : spare)<<<{grid}, {block}>>>(3, 5);"),
            (f"{linkage} void {v}(dim3 G, dim3 T) {{ {kernel}<<<G, T>>>(3, 5); }}",
             f"{v}({grid}, {block}); if (B & 8) {v}(1, {self.constant()});"),
            (f"{linkage} void {v}(const Config &C) {{ {kernel}<<<1, C.Block>>>(3, 5); }}",
             f"{v}({{0, nullptr, {block}}});"),
            (f"{linkage} void {v}(void (*K)(int, int), dim3 T) {{ K<<<1, T>>>(3, 5); }}",
             f"{v}({kernel}, {block});"),
        ])
        self.top.append(top)
        return "{ " + " ".join(code) + f" {launch} }}"

    def text(self):
        self.top.append("static __global__ void spare(int, int) {}")
        calls = []
        for n in range(30):
            self.top.append(f"static __global__ void k{n}(int N, int M) "
                            "{ Out = threadIdx.x + blockIdx.x + N / M; }")
            sites = [self.site(f"k{n}") for _ in range(self.rng.choice([1, 1, 2, 3]))]
            self.top.append(f"static void run{n}() {{\n" + "\n".join(sites) + "\n}")
            calls.append(f"run{n}();")
        return "\n".join(filter(None, self.top)) + f"""
int main(int Count, char **Words) {{
  for (int I = 1; I + 1 < Count; I += 2) {{
    A = atoi(Words[I]);
    B = atoi(Words[I + 1]);
    {' '.join(calls)}
  }}
}}
"""


def inside(sizes, text):
    ends = [[int(end) for end in axis.split("..")] for axis in text.split(",")]
    return all(axis[0] <= size <= axis[-1] for size, axis in zip(sizes, ends))


def build(seed):
    """Returns what the remarks say of each kernel and copy: its threads, block and grid."""
    result = subprocess.run(["subarch-clang++", "--subarch-freestanding", "-w", "-Rpass=subarch",
                             "-Wno-c++11-narrowing", f"-O{seed % 2 * 2}", "-c", "p.cu", *flags],
                            capture_output=True, text=True)
    assert result.returncode == 0, (seed, result.stderr)
    subprocess.run(["clang++", "p.o", runtime, "-o", "p"], check=True)

    facts = {}
    bound = r"kernel '(\w+)' on \w+: (?:(at most )?(\S+) threads, )?block (\S+), grid (\S+);"
    for name, at_most, threads, block, grid in re.findall(bound, result.stderr):
        facts[name] = ("1.." + threads if at_most else threads or "1..1024", block, grid)
    for name, block, grid in re.findall(r"copy '(\w+)' for block (\S+), grid (\S+?)[;,] ", result.stderr):
        facts[name] = ("1..1024", block, grid)
    return facts


def run(program):
    """Yields each different launch, as its kernel would see it."""
    log = Path("launches.jsonl")
    log.unlink(missing_ok=True)
    inputs = [program.rng.choice([*SIZES, program.rng.randint(-9, 1100)]) for _ in range(120)]
    subprocess.run(["./p", *map(str, inputs)], check=True)
    for launch in map(json.loads, set(log.read_text().splitlines())):
        launch["name"] = re.match(r"_ZL\d+(\w+)ii", launch["name"])[1]
        # Some HIP runtimes count work-items in 32 bits, and launch what is left.
        if any("gfx" in flag for flag in flags):
            launch["grid"] = [max(blocks * size % 2**32 // size, 1)
                              for blocks, size in zip(launch["grid"], launch["block"])]
        yield launch


def main():
    proved = checked = guarded = 0
    for seed in range(int(first), int(first) + int(count)):
        program = Program(seed)
        Path("p.cu").write_text(program.text())
        facts = build(seed)
        proved += len(facts)
        for launch in run(program):
            is_copy = "specialized" in launch["name"]
            if not is_copy and launch["name"] not in facts:
                continue
            threads, block, grid = facts[launch["name"]]
            assert (inside([math.prod(launch["block"])], threads) and inside(launch["block"], block)
                    and inside(launch["grid"], grid)), (seed, launch, threads, block, grid)
            checked += 1
            guarded += is_copy
    print(f"{checked} launches lie inside the facts of {proved} kernels; {guarded} reach copies")


main()

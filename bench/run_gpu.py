#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks and times the programs that compare.py has put into a folder.

It needs only Python and the GPU's driver. Its status is 1 if a level fails or gives
wrong results, or if the runtime breaks one of Subarch's assumptions.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Timing:
    launches: int = 0
    milliseconds: float = 0
    bytes: int = 0


@dataclass
class Run:
    failure: str = ""
    received: int = 0
    digest: str = ""
    sums: list[float] = field(default_factory=list)
    kernels: dict[str, Timing] = field(default_factory=lambda: defaultdict(Timing))


def environment(folder: Path) -> dict[str, str]:
    # A kernel's first launch would otherwise include its loading.
    return {**os.environ, "CUDA_MODULE_LOADING": "EAGER", "SUBARCH_PROFILE_DIR": str(folder / "profiles"),
            "LD_LIBRARY_PATH": ":".join(filter(None, [str(folder / "lib"), os.getenv("LD_LIBRARY_PATH")]))}


class Program:
    def __init__(self, folder: Path, timeout: float) -> None:
        self.folder, self.timeout = folder, timeout
        self.facts = json.loads((folder / "program.json").read_text())
        self.levels: list[str] = [level for level in self.facts["levels"] if level != "record"]

    def run(self, level: str) -> Run:
        with tempfile.TemporaryDirectory() as scratch:
            output, sizes = Path(scratch, "output"), Path(scratch, "sizes")
            sizes.write_text("".join(f"{symbol} {' '.join(map(str, each))}\n"
                                     for symbol, each in self.facts["parameters"].items() if level == "stock"))
            try:
                result = subprocess.run(
                    [self.folder / level, *self.facts["arguments"]], timeout=self.timeout,
                    stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                    env={**environment(self.folder.parents[1]), "SUBARCH_TIMER_OUTPUT": str(output),
                         "SUBARCH_TIMER_PARAMETERS": str(sizes)})
            except subprocess.TimeoutExpired:
                return Run(f"takes over {self.timeout:g} s")
            if result.returncode or not output.exists():
                return Run(f"ends with status {result.returncode}" if result.returncode else "launches nothing")
            (received, digest, *sums), *lines = map(str.split, output.read_text().splitlines())
        run = Run("", int(received), digest, list(map(float, sums)))
        for symbol, launches, milliseconds, size in lines:
            timing = run.kernels[self.facts["names"].get(symbol, symbol)]
            timing.launches += int(launches)
            timing.milliseconds += float(milliseconds)
            timing.bytes += int(size)
        return run


def verdict(stock: list[Run], runs: list[Run]) -> str:
    """Capitals mark a fault."""
    def is_close(run: Run) -> bool:
        return run.received == stock[0].received and any(
            math.isclose(a, b, rel_tol=1e-4) for a, b in zip(run.sums, stock[0].sums))

    if failure := next((run.failure for run in runs if run.failure), ""):
        return "FAILS: " + failure
    if not stock[0].received:
        return "unchecked"
    if all(run.digest == stock[0].digest for run in runs):
        return "same"
    if all(map(is_close, runs)):
        return "close"
    return "WRONG" if all(map(is_close, stock)) else "stock varies"


def probe(folder: Path) -> tuple[float, bool]:
    """The card's bandwidth in GB/s, and whether every assumption holds."""
    result = subprocess.run([folder / "probe"], capture_output=True, text=True, env=environment(folder))
    if result.returncode:
        sys.exit(f"this machine cannot run a kernel of {folder}: {result.stderr.strip()}")
    bandwidth, *lines = result.stdout.splitlines()
    print(*(line.replace(" ", ": ", 1) for line in lines), sep="\n")
    print(f"A copy on this card moves {float(bandwidth):.0f} GB/s.")
    return float(bandwidth), all(line.startswith("holds ") for line in lines)


def measure(program: Program, rounds: int, bandwidth: float, gains: dict[str, list[float]]) -> bool:
    """Prints a program's table, and returns whether all is well."""
    print(f"\n## {program.folder.name}\n", flush=True)
    runs: dict[str, list[Run]] = defaultdict(list)
    # Taking turns spreads any drift of the clocks over all levels.
    for level in program.levels * rounds:
        runs[level].append(program.run(level))
        if failure := runs["stock"][-1].failure:
            print(f"It is left out, since stock clang's build {failure}.")
            return True
    if "record" in program.facts["levels"]:
        program.run("record")
    others = program.levels[1:]
    verdicts = [verdict(runs["stock"], runs[level]) for level in others]
    print("| Kernel | Launches | stock, µs each | Share of bandwidth | "
          + " | ".join(f"{level}, speed-up" for level in others) + " |\n" + "|---" * (len(others) + 4) + "|")
    for name, first in sorted(runs["stock"][0].kernels.items()):
        stock, *times = (statistics.median(run.kernels[name].milliseconds for run in runs[level])
                         for level in program.levels)
        share = first.bytes / stock / bandwidth / 1e6
        cells = [f"{stock / time:.3f} ({share * stock / time:.0%})" if time else "-" for time in times]
        print(f"| {name} | {first.launches} | {1000 * stock / first.launches:.1f} | {share:.0%} |",
              " | ".join(cells), "|")
        for level, time, word in zip(others, times, verdicts):
            if time and word.islower():
                gains[level].append(stock / time)
    print("| results | | | |", " | ".join(verdicts), "|", flush=True)
    # nvcc may round in other ways, which is no fault of Subarch's.
    return all(word.islower() for level, word in zip(others, verdicts) if level != "nvcc")


def compare(folder: Path, rounds: int = 5, timeout: float = 600) -> int:
    programs = [Program(path.parent, timeout) for path in sorted(folder.glob("programs/*/program.json"))]
    if not programs:
        sys.exit(f"{folder} has no programs; build them with bench/compare.py")
    bandwidth, is_well = probe(folder)
    gains: dict[str, list[float]] = defaultdict(list)
    for program in programs:
        is_well &= measure(program, rounds, bandwidth, gains)
    print("\n| Level | Kernels | Speed-up, geometric mean | 5% faster | 5% slower |\n" + "|---" * 5 + "|")
    for level, each in gains.items():
        print(f"| {level} | {len(each)} | {statistics.geometric_mean(each):.3f} | "
              f"{sum(gain > 1.05 for gain in each)} | {sum(gain < 1 / 1.05 for gain in each)} |")
    return int(not is_well)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    parser.add_argument("--rounds", type=int, default=5, help="runs of each level, of which the median counts")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one run")
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("--rounds must be 2 or more, to see whether stock's own results vary")
    sys.exit(compare(options.folder.resolve(), options.rounds, options.timeout))

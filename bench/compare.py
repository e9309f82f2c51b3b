#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares stock clang, Subarch at each level and nvcc, on the same sources.

Without --compile-commands it takes bench/programs, and links them into --out
for run_gpu.py, which it runs if this machine has a GPU. Flags that it does not
know, such as --cuda-path, go to the compilers.
"""

import argparse
import json
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

import machine_code
import run_gpu
from machine_code import Kernel

LEVELS: dict[str, list[str]] = {
    "stock": ["--subarch-bounds=off"],  # The object is stock clang's.
    "declared": ["--subarch-bounds=declared"],
    "inferred": [],
    "whole": ["--subarch-whole-program"],
    "specialized": ["--subarch-bounds=specialized"],
}


@dataclass
class Source:
    path: Path
    folder: Path
    flags: list[str] = field(default_factory=list)


@dataclass
class Build:
    seconds: float
    instructions: int  # Copies included.
    kernels: dict[str, Kernel]
    unlaunched: list[str]


def read_database(path: Path) -> list[Source]:
    """Keeps the flags that every compiler needs: includes, macros and dialect."""
    sources = []
    for entry in json.loads(path.read_text(encoding="utf-8-sig")):
        words = entry.get("arguments") or shlex.split(entry["command"])
        if not entry["file"].endswith((".cu", ".hip")) and not {"cuda", "hip", "cu"} & set(words):
            continue
        flags = []
        for word, following in zip(words, [*words[1:], ""]):
            if word in ["-I", "-D", "-U", "-isystem", "-include"]:
                flags += [word, following]
            elif re.match(r"-([IDU]|std=|isystem=)", word):
                flags += word.split("=", 1) if word.startswith("-isystem") else [word]
        folder = path.parent / entry["directory"]
        sources.append(Source(folder / entry["file"], folder, flags))
    return sources


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def original_of(symbol: str) -> str | None:
    """The kernel that a copy stands for."""
    if mangled := re.fullmatch(r"(_Z.*?)(\d+)specialized\d_(.*)", symbol):
        return f"{mangled[1]}{int(mangled[2]) - len('specialized1_')}{mangled[3]}"
    return plain[1] if (plain := re.fullmatch(r"specialized\d_(.*)", symbol)) else None


class Comparison:
    def __init__(self, options: argparse.Namespace, flags: list[str]) -> None:
        self.options, self.flags = options, flags
        self.nvidia = options.target.startswith("sm_")
        self.llvm = Path(subprocess.check_output(
            [options.bin / "subarch", "config", "--llvm-bindir"], text=True).strip())
        self.levels: dict[str, list[str]] = dict(LEVELS)
        if options.profiles:
            self.levels["profiled"] = [f"--subarch-profile-use={options.profiles.resolve()}"]
        if self.nvidia and options.nvcc:
            self.levels["nvcc"] = []
        if options.levels:
            self.levels = {name: self.levels[name] for name in ["stock", *options.levels]}
        self.builds: dict[str, dict[str, Build]] = {level: {} for level in self.levels}

    def command(self, level: str) -> list[str]:
        target = self.options.target
        if level == "nvcc":
            return [self.options.nvcc, "-O3", "-w", f"-gencode=arch=compute_{target[3:]},code={target}"]
        return [str(self.options.bin / "subarch-clang++"), "-O3", "-w",
                "-Rpass-missed=subarch", "--target-subarchs=" + target, *self.levels[level], *self.flags]

    def compile(self, source: Source, level: str, output: Path) -> Build | None:
        verbose = ["-Xptxas" if level == "nvcc" else "-Xcuda-ptxas", "-v"] if self.nvidia else []
        start = cpu_seconds()
        result = subprocess.run(
            [*self.command(level), *verbose, *source.flags, "-c", str(source.path), "-o", str(output)],
            cwd=source.folder, capture_output=True, text=True, errors="replace")
        seconds = cpu_seconds() - start
        if result.returncode:
            errors = [line for line in result.stderr.splitlines() if "error" in line]
            print(f"  {level} cannot compile it: {(errors or [result.stderr])[0]}", file=sys.stderr)
            return None
        kernels = (machine_code.read_cuda(output, result.stderr) if self.nvidia
                   else machine_code.read_hip(output, self.llvm))
        # The guard tries the copy with the lowest number first.
        copies = {name: kernel for symbol, kernel in sorted(kernels.items(), reverse=True)
                  if (name := original_of(symbol))}
        unlaunched = re.findall(r"kernel '(.*?)' on \S+: no bound proved: (?:host code does not use"
                                  r"|this file never launches) it", result.stderr)
        originals = {symbol: kernel for symbol, kernel in kernels.items() if not original_of(symbol)}
        return Build(seconds, sum(kernel.instructions for kernel in kernels.values()),
                     self.by_source_name(originals | copies), unlaunched)

    def by_source_name(self, kernels: dict[str, Kernel]) -> dict[str, Kernel]:
        """nvcc and clang give a static kernel different symbols."""
        names = subprocess.check_output([self.llvm / "llvm-cxxfilt"], text=True, input="\n".join(kernels))
        return dict(zip(names.splitlines(), kernels.values()))

    def add(self, source: Source, scratch: Path) -> None:
        output = scratch / "out.o"
        for level in self.levels:
            build = self.compile(source, level, output)
            if not build and level == "stock":
                return
            if build:
                self.builds[level][str(source.path)] = build
            if build and not self.options.compile_commands:
                self.link(level, [str(output)], level, source)
        if not self.options.compile_commands:
            self.link("stock", ["--subarch-profile-generate", str(source.path)], "record", source)

    def link(self, level: str, inputs: list[str], folder: str, source: Source) -> None:
        program = self.options.out / folder / source.path.stem
        program.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*self.command(level), *inputs, "-o", str(program)], check=True)

    def is_launched(self, path: str, name: str) -> bool:
        return not any(re.match(rf"(void )?{re.escape(idle)}(\(|$)", name)
                       for builds in self.builds.values() if path in builds
                       for idle in builds[path].unlaunched)

    def row(self, level: str) -> str:
        stock, builds = self.builds["stock"], self.builds[level]
        pairs = [(kernel, build.kernels[name]) for path, build in builds.items()
                 for name, kernel in stock[path].kernels.items()
                 if name in build.kernels and self.is_launched(path, name)]
        exact = [pair for pair in pairs if pair[1].exact]

        def mean(ratios: list[float]) -> str:
            return f"{statistics.geometric_mean(ratios):.3f}" if ratios else "-"

        sizes = [new.instructions / old.instructions for old, new in pairs]
        return "| " + " | ".join([
            level, mean(sizes), f"{len(exact)} of {len(pairs)}",
            mean([new.instructions / old.instructions for old, new in exact]),
            f"{sum(r <= 0.9 for r in sizes)}, {sum(r >= 1.1 for r in sizes)}",
            mean([max(new.registers, 1) / max(old.registers, 1) for old, new in pairs]),
            f"{sum(new.spill_bytes < old.spill_bytes for old, new in pairs)}, "
            f"{sum(new.spill_bytes > old.spill_bytes for old, new in pairs)}",
            mean([build.instructions / stock[path].instructions
                  for path, build in builds.items() if build.instructions]),
            mean([build.seconds / stock[path].seconds for path, build in builds.items()]),
        ]) + " |"


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--target", default="sm_90", help="sm_70 or later, or an AMD processor")
    parser.add_argument("--compile-commands", type=Path)
    parser.add_argument("--levels", nargs="+", choices=[*LEVELS, "profiled", "nvcc"])
    parser.add_argument("--profiles", type=Path, help="the folder that run_gpu.py recorded")
    parser.add_argument("--nvcc", default=shutil.which("nvcc"))
    parser.add_argument("--bin", type=lambda text: Path(text).resolve(), default="build/bin")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    parser.add_argument("--json", type=Path, help="receives every kernel's figures")
    options, flags = parser.parse_known_args()
    for level, needed in [("profiled", options.profiles), ("nvcc", options.nvcc)]:
        if level in (options.levels or []) and not needed:
            parser.error(f"the level {level} needs --profiles or --nvcc")
    return options, flags


def main() -> int:
    options, flags = parse_arguments()
    folder = Path(__file__).resolve().with_name("programs")
    try:
        sources = (read_database(options.compile_commands.resolve()) if options.compile_commands
                   else [Source(path, folder) for path in sorted(folder.glob("*.cu"))])
    except (OSError, ValueError, KeyError, AttributeError) as error:
        sys.exit(f"{options.compile_commands} is not a compilation database: {error!r}")
    comparison = Comparison(options, flags)
    with tempfile.TemporaryDirectory() as scratch:
        for number, source in enumerate(sources, 1):
            print(f"[{number}/{len(sources)}] {source.path}", file=sys.stderr, flush=True)
            comparison.add(source, Path(scratch))
    if not comparison.builds["stock"]:
        sys.exit("stock clang compiled no CUDA or HIP source")

    print(f"{len(comparison.builds['stock'])} of {len(sources)} sources, {options.target}\n")
    print("| Level | Instructions, all kernels | Exact blocks | Instructions of those "
          "| 10% smaller, larger | Registers | Spill less, more | Device code "
          "| Compile CPU time |\n" + "|---" * 9 + "|")
    print(*map(comparison.row, comparison.levels), sep="\n")
    if options.json:
        options.json.write_text(json.dumps(comparison.builds, default=asdict))
    if options.compile_commands:
        return 0
    shutil.copy(run_gpu.__file__, options.out)
    if subprocess.run([options.bin / "subarch", "detect"], capture_output=True).returncode:
        print(f"\nNo GPU here. Copy {options.out} to a machine with one, and run its run_gpu.py.")
        return 0
    return run_gpu.compare(options.out)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares stock clang, Subarch at each level and nvcc, on the same sources.

It prints what their machine code shows, and links the programs into --out for
run_gpu.py, which it runs if this machine has a GPU. Without --program or
--compile-commands it takes bench/programs. Flags that it does not know, such as
--rocm-path or -lcublas, go to the compilers.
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
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import machine_code
import projects
import run_gpu
from machine_code import Kernel
from pack import Packer
from projects import Project, Source

LEVELS: dict[str, list[str]] = {
    "stock": ["--subarch-bounds=off"],  # The object is stock clang's.
    "declared": ["--subarch-bounds=declared"],
    "inferred": [],
    "whole": ["--subarch-whole-program"],
    "specialized": ["--subarch-bounds=specialized"],
    "record": ["--subarch-profile-generate"],
}


@dataclass
class Build:
    seconds: float
    instructions: int  # Copies included.
    kernels: dict[str, Kernel]
    # Of the kernels that have a copy: its accesses and work for each element, as shares.
    estimates: dict[str, tuple[float, float]]
    unlaunched: list[str]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def original_of(symbol: str) -> str:
    """The kernel that a copy stands for, or else the symbol itself."""
    if mangled := re.fullmatch(r"(_Z.*)(\d\d)specialized\d_(.*)", symbol):
        return f"{mangled[1]}{int(mangled[2]) - len('specialized1_')}{mangled[3]}"
    return re.sub(r"^specialized\d_", "", symbol)


def is_named(name: str, by: str) -> bool:
    """Remarks leave out a kernel's result and parameters."""
    return bool(re.match(rf"(void )?{re.escape(by)}(\(|$)", name))


def mean(ratios: list[float]) -> str:
    return f"{statistics.geometric_mean(ratios):.3f}" if ratios else "-"


class Comparison:
    def __init__(self, options: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.nvidia = options.target.startswith("sm_")
        self.llvm = Path(subprocess.check_output(
            [options.bin / "subarch", "config", "--llvm-bindir"], text=True).strip())
        self.levels: dict[str, list[str]] = {
            **LEVELS, "profiled": [f"--subarch-profile-use={options.profiles}"], "nvcc": []}
        wanted = options.levels or [*LEVELS, *["profiled"] * bool(options.profiles), *["nvcc"] * self.nvidia]
        self.builds: dict[str, dict[str, Build]] = {level: {} for level in ["stock", *wanted]}
        self.facts: dict[str, dict[str, object]] = {}

        libraries = [flag for flag in flags if flag.startswith(("-l", "-L", "-Wl,"))]
        self.flags = [flag for flag in flags if flag not in libraries]
        self.driver = [str(options.bin / "subarch-clang++"), "-O3", "-w", "--target-subarchs=" + options.target,
                       *[f"--cuda-path={options.cuda_path}"] * self.nvidia, *self.flags]
        if self.nvidia:
            libraries += ["-lcudart", f"-Wl,-rpath,{options.cuda_path}/lib64"]
        self.packer = Packer(options.out, scratch, self.llvm, self.driver, libraries, not self.nvidia)

    def command(self, source: Source, level: str) -> list[str]:
        target = self.options.target
        if not source.is_gpu:
            toolkit = [f"-I{self.options.cuda_path}/include"] * self.nvidia
            return [*self.driver, *toolkit, *["-x", "c", "-std=gnu17"] * (source.path.suffix == ".c")]
        if level == "nvcc":
            return [self.options.nvcc, "-O3", "-w", f"-gencode=arch=compute_{target[3:]},code={target}",
                    "-Xptxas", "-v", "-x", "cu", *(flag for flag in self.flags if re.match("-([IDU]|std=)", flag))]
        return [*self.driver, "-Rpass=subarch", "-Rpass-missed=subarch", *self.levels[level],
                *(["-Xcuda-ptxas", "-v", "-x", "cuda"] if self.nvidia else ["-x", "hip"])]

    def compile(self, source: Source, level: str, output: Path) -> bool:
        start = cpu_seconds()
        result = subprocess.run(
            [*self.command(source, level), *source.flags, "-c", str(source.path), "-o", str(output)],
            cwd=source.folder, capture_output=True, text=True, errors="replace")
        seconds = cpu_seconds() - start
        if result.returncode:
            errors = [line for line in result.stderr.splitlines() if "error" in line]
            print(f"  {level} cannot compile {source.path}: {(errors or [result.stderr])[0]}", file=sys.stderr)
        elif source.is_gpu:
            self.builds[level][str(source.path)] = self.read(output, level, result.stderr, seconds)
        return not result.returncode

    def demangle(self, symbols: Iterable[str]) -> list[str]:
        return subprocess.check_output([self.llvm / "llvm-cxxfilt"], text=True, input="\n".join(symbols)).splitlines()

    def read(self, output: Path, level: str, log: str, seconds: float) -> Build:
        kernels = (machine_code.read_cuda(output, log, self.options.cuda_path / "bin/nvdisasm") if self.nvidia
                   else machine_code.read_hip(output, self.llvm))
        # nvcc and clang give a static kernel different symbols.
        names = dict(zip(kernels, self.demangle(map(original_of, kernels))))
        self.facts["names"] |= names
        if level == "stock":
            self.facts["parameters"] |= {symbol: kernel.parameter_sizes for symbol, kernel in kernels.items()}
        # A large image may keep copies that were dropped.
        made = set(re.findall(r"on \S+: copy '(.*?)' (?:for|merging) ", log))
        live = [symbol for symbol, name in zip(kernels, self.demangle(kernels))
                if symbol == original_of(symbol) or any(is_named(name, by) for by in made)]
        # The guard tries the copy with the lowest number first, so that one comes last here.
        order = sorted(sorted(live, reverse=True), key=lambda symbol: symbol != original_of(symbol))
        remarks = re.findall(r"kernel '(.*?)' on \S+: copy .* (\d+)% of the accesses and (\d+)% of the work", log)
        return Build(seconds, sum(kernel.instructions for kernel in kernels.values()),
                     {names[symbol]: kernels[symbol] for symbol in order},
                     {name: (max(int(accesses), 1) / 100, max(int(work), 1) / 100)
                      for name, accesses, work in reversed(remarks)},
                     re.findall(r"kernel '(.*?)' on \S+: no bound proved: (?:host code does not use"
                                r"|this file never launches) it", log))

    def add(self, project: Project) -> bool:
        """Returns whether each level has built it."""
        self.facts = {"names": {}, "parameters": {}}
        objects: dict[str, list[Path]] = {level: [] for level in self.builds}
        failed = set()
        for number, source in enumerate(project.sources):
            for level, files in objects.items():
                output = self.scratch / (level if source.is_gpu else "stock") / str(number) / f"{source.path.stem}.o"
                output.parent.mkdir(parents=True, exist_ok=True)
                files.append(output)
                if (source.is_gpu or level == "stock") and not self.compile(source, level, output):
                    failed.add(level)
                    if level == "stock":
                        break
        return "stock" not in failed and self.packer.add(
            project.name, {level: files for level, files in objects.items() if level not in failed},
            {"arguments": self.options.arguments, **self.facts}) and not failed

    def row(self, level: str) -> str:
        stock, builds = self.builds["stock"], self.builds[level]
        pairs, estimates = [], []
        for path, build in builds.items():
            idle = {name for each in self.builds.values() if path in each for name in each[path].unlaunched}
            for name, kernel in stock[path].kernels.items():
                if name in build.kernels and not any(is_named(name, by) for by in idle):
                    pairs.append((kernel, build.kernels[name]))
                    estimates.append(next((shares for by, shares in build.estimates.items() if is_named(name, by)),
                                          (1.0, 1.0)))
        flights = [new.in_flight / old.in_flight for old, new in pairs if old.in_flight and new.in_flight]
        has_copies = any(build.estimates for build in builds.values())
        return "| " + " | ".join([
            level, str(len(pairs)), mean(flights),
            f"{sum(ratio > 1 for ratio in flights)}, {sum(ratio < 1 for ratio in flights)}",
            *(mean([each[column] for each in estimates if has_copies]) for column in range(2)),
            f"{sum(new.spill_bytes < old.spill_bytes for old, new in pairs)}, "
            f"{sum(new.spill_bytes > old.spill_bytes for old, new in pairs)}",
            mean([max(new.registers, 1) / max(old.registers, 1) for old, new in pairs]),
            mean([build.instructions / stock[path].instructions
                  for path, build in builds.items() if build.instructions]),
            mean([build.seconds / stock[path].seconds for path, build in builds.items()]),
        ]) + " |"


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    nvcc = shutil.which("nvcc")
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--target", default="sm_90", help="sm_70 or later, or an AMD processor")
    parser.add_argument("--program", type=Path, action="append", default=[], help="a source, or a folder of them")
    parser.add_argument("--compile-commands", type=Path)
    parser.add_argument("--arguments", type=shlex.split, default=[], help="for the programs, as one word")
    parser.add_argument("--levels", nargs="+", choices=[*LEVELS, "profiled", "nvcc"])
    parser.add_argument("--profiles", type=absolute, help="the folder that run_gpu.py recorded")
    parser.add_argument("--cuda-path", type=absolute, default=absolute(nvcc).parents[1] if nvcc else "/usr/local/cuda")
    parser.add_argument("--nvcc", help="by default that of --cuda-path")
    parser.add_argument("--bin", type=absolute, default="build/bin")
    parser.add_argument("--out", type=absolute, default="build/bench", help="keeps the programs that it has")
    parser.add_argument("--json", type=Path, help="receives every kernel's figures")
    options, flags = parser.parse_known_args()
    options.nvcc = options.nvcc or str(options.cuda_path / "bin/nvcc")
    if "profiled" in (options.levels or []) and not options.profiles:
        parser.error("the level profiled needs --profiles")
    if not (options.bin / "subarch").exists():
        parser.error(f"{options.bin} has no subarch; name its folder with --bin")
    if options.target.startswith("sm_") and not (options.cuda_path / "bin/nvdisasm").exists():
        parser.error(f"{options.cuda_path} has no bin/nvdisasm; name a whole toolkit with --cuda-path")
    return options, flags


def read_projects(options: argparse.Namespace) -> list[Project]:
    paths = options.program or ([] if options.compile_commands else
                                sorted(Path(__file__).with_name("programs").glob("*.cu")))
    try:
        found = [projects.from_path(path) for path in paths]
    except OSError as error:
        sys.exit(str(error))
    try:
        return found + ([projects.from_database(options.compile_commands)] if options.compile_commands else [])
    except (OSError, ValueError, KeyError, AttributeError, TypeError) as error:
        sys.exit(f"{options.compile_commands} is not a compilation database: {error!r}")


def main() -> int:
    options, flags = parse_arguments()
    wanted = read_projects(options)
    is_whole = True
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(options, flags, Path(scratch))
        for number, project in enumerate(wanted, 1):
            print(f"[{number}/{len(wanted)}] {project.name}", file=sys.stderr, flush=True)
            is_whole &= comparison.add(project)
        if not comparison.builds["stock"]:
            sys.exit("stock clang compiled no CUDA or HIP source")
        has_programs = any(options.out.glob("programs/*"))
        is_whole &= not has_programs or comparison.packer.finish()

    print(f"{len(comparison.builds['stock'])} sources, {options.target}, against stock clang\n")
    print("| Level | Kernels | Bytes in flight | More, fewer | Accesses for each element | Work for each element "
          "| Spill less, more | Registers | Device code | Compile CPU time |\n" + "|---" * 10 + "|")
    print(*(comparison.row(level) for level in comparison.builds if level != "record"), sep="\n", end="\n\n")
    if options.json:
        options.json.write_text(json.dumps(comparison.builds, default=asdict))
    if has_programs and subprocess.run([options.bin / "subarch", "detect"], capture_output=True).returncode:
        print(f"No GPU here. Copy {options.out} to a machine with one, and run its run_gpu.py.")
    elif has_programs:
        is_whole &= not run_gpu.compare(options.out)
    return int(not is_whole)


if __name__ == "__main__":
    sys.exit(main())

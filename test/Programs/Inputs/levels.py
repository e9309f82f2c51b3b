# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""levels.py STAND-IN [--levels=A,B] [--ignore=REGEX] SOURCE... [FLAG...] [-- ARGUMENT...]

Builds one program at several levels, runs each build on the stand-in runtime, and
compares it with the build at `off`: status, output, device memory, launches,
register caps and resident blocks. The status is 0 if all agree, 1 if not, and 77
if the stand-in cannot run the program. Lines of output that match --ignore, such as
timings, are left out. The levels `whole`, `private` and `linked` run only if --levels names them.

A kernel's name says what its program has arranged for:

  ...cap32...     at most 32 registers
  ...resident...  as many resident blocks as stock clang gives it
  ...instep...    the lanes of a warp take turns at every access
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# The stand-in is too slow for launches that would fill a GPU.
MERGES_FEW = ["-Xclang", "-mllvm", "-Xclang", "-subarch-least-merged-threads=32"]
LEVELS = {
    "off": ["--subarch-bounds=off"],
    "declared": ["--subarch-bounds=declared"],
    "inferred": [],
    "whole": ["--subarch-whole-program"],
    "private": ["--subarch-private-templates"],
    "linked": [],  # One command compiles and links the only source.
    "specialized": ["--subarch-bounds=specialized", *MERGES_FEW],
    "record": ["--subarch-profile-generate"],
    "profile": ["--subarch-profile-use=subarch-profile", *MERGES_FEW],  # Follows "record".
    "planted": ["--subarch-bounds=off", "-DPLANTED"],  # For the tests of this script.
}
UNSUPPORTED = 77


class Unsupported(Exception):
    pass


@dataclass
class Run:
    status: int
    output: list
    launches: list
    memory: str

    def copies(self):
        return sum("specialized" in launch["name"] for launch in self.launches)

    def executed(self):
        return sum(launch["executed"] for launch in self.launches)


def write_device_link(objects):
    """Stands in for nvlink's object, for programs whose files share only kernels."""
    symbols = subprocess.check_output(["llvm-nm", "-u", *objects], text=True)
    Path("linked.cpp").write_text('extern "C" void standInRegisterLinkedBinary(void *, void *);\n' + "".join(
        f'extern "C" void {name}(void *F, void *W) {{ standInRegisterLinkedBinary(F, W); }}\n'
        for name in re.findall(r"__cudaRegisterLinkedBinary\w+", symbols)))
    return "linked.cpp"


@dataclass
class Program:
    stand_in: Path
    sources: list
    flags: list
    arguments: list
    ignored: str = None
    timeout: int = 300

    def build(self, level):
        compiler = ["subarch-clang++", "-O2", "-w", "-Qunused-arguments", *LEVELS[level], *self.flags,
                    f"-fpass-plugin={self.stand_in.with_name('libKeepIR.so')}",
                    "-Xcuda-fatbinary", "--compress=false"]
        if level == "linked":
            linker, inputs = [*compiler, "-no-hip-rt"], self.sources
        else:
            linker = ["subarch-clang++", *LEVELS[level]] if level == "record" else ["clang++"]
            inputs = [f"{level}-{index}.o" for index in range(len(self.sources))]
            for source, output in zip(self.sources, inputs):
                subprocess.run([*compiler, "-c", source, "-o", output],
                               check=True, capture_output=True, text=True, errors="replace")
        if "-fgpu-rdc" in self.flags:
            inputs.append(write_device_link(inputs))
        link = subprocess.run([*linker, *inputs, self.stand_in, "-o", level,
                               f"-Wl,-rpath,{self.stand_in.parent},--allow-shlib-undefined"],
                              capture_output=True, text=True)
        if lacking := re.search(r"undefined reference to .(_*(cu|hip)\w+)", link.stderr):
            raise Unsupported(lacking[1])
        if link.returncode:
            raise RuntimeError(link.stderr)

    def run(self, level):
        self.build(level)
        log = Path(level + ".jsonl")
        log.write_text("")
        # Programs may print their own name.
        result = subprocess.run(["program", *self.arguments], executable="./" + level,
                                env={**os.environ, "STAND_IN_LOG": str(log)}, timeout=self.timeout,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                errors="replace")
        output = result.stdout.splitlines()
        if result.returncode == UNSUPPORTED:
            raise Unsupported(output[-1].partition("unsupported: ")[2])
        if self.ignored:
            output = [line for line in output if not re.search(self.ignored, line)]
        entries = [json.loads(line) for line in log.read_text().splitlines()]
        memory = entries.pop()["memory"] if entries and "memory" in entries[-1] else None
        return Run(result.returncode, output, entries, memory)


def is_merged(launch):
    return "specialized0_" in launch["name"]


def launch_differences(stock, ours, original):
    """`original` is the same launch in a build that differs only by having no copies."""
    name = ours["name"]
    width, *rest = stock["grid"]
    grids = [[-(-width // lanes), *rest] for lanes in ([2, 4, 8] if is_merged(ours) else [1])]
    # A grid that a query sized grows if more blocks fit.
    if stock["block"] != ours["block"] or (ours["grid"] not in grids and "resident" not in name):
        yield f"{name} is launched with other sizes"
    # A bound may cure a launch that had too many registers.
    elif bool(stock["status"]) != bool(ours["status"]) and stock["status"] != 701:
        yield f"{name} ends with status {ours['status']}, not {stock['status']}"
    cap = re.search(r"cap(\d+)", name)
    if cap and stock["registers"] <= int(cap[1]) < ours["registers"]:
        yield f"{name} takes {ours['registers']} registers"
    least = stock["resident"] if "resident" in name else 0
    if "specialized" in name and not is_merged(ours):
        least = max(least, min(stock["resident"], original["resident"]))
    if ours["resident"] < least and not ours["status"]:
        yield f"{name} has {ours['resident']} resident blocks, not {least}"


def differences(stock, ours, without_copies):
    if ours.status != stock.status:
        yield f"the status is {ours.status}, not {stock.status}: {ours.output[-1:]}"
        return
    for expected, actual in zip([*stock.output, ""], [*ours.output, ""]):
        if expected != actual:
            yield f"it prints '{actual}', not '{expected}'"
            break
    if ours.memory != stock.memory:
        yield "device memory differs"
    if len(ours.launches) != len(stock.launches):
        yield f"it makes {len(ours.launches)} launches, not {len(stock.launches)}"
        return
    for launches in zip(stock.launches, ours.launches, without_copies.launches):
        yield from launch_differences(*launches)


def compare(program, levels):
    """Returns the run of each level, and what differs from stock."""
    runs = {"off": program.run("off")}
    stock = runs["off"]
    if stock.status or not stock.launches:
        raise Unsupported(f"the stock build ends with status {stock.status} after "
                          f"{len(stock.launches)} launches: {stock.output[-1:]}")
    problems = []
    for level in levels:
        runs[level] = program.run(level)
        found = differences(stock, runs[level], runs.get("inferred", stock))
        problems += [f"{level}: {problem}" for problem in dict.fromkeys(found)]
    return runs, problems


def main(stand_in, *words):
    end = words.index("--") if "--" in words else len(words)
    levels = ["declared", "inferred", "specialized", "record", "profile"]
    program = Program(Path(stand_in), [], [], words[end + 1:])
    for word in words[:end]:
        if word.startswith("--levels="):
            levels = word.partition("=")[2].split(",")
        elif word.startswith("--ignore="):
            program.ignored = word.partition("=")[2]
        elif word.endswith((".cu", ".hip")):
            program.sources.append(word)
        else:
            program.flags.append(word)
    try:
        runs, problems = compare(program, levels)
    except Unsupported as reason:
        print("unsupported:", reason)
        return UNSUPPORTED
    except subprocess.CalledProcessError as failure:
        print("this command failed:", *failure.cmd, "\n" + failure.stderr)
        return 1
    print(*runs["off"].output, sep="\n")
    for level, run in runs.items():
        print(f"{level}: {len(run.launches)} launches, {run.copies()} of copies, "
              f"{run.executed()} instructions")
    print(*problems or ["all levels agree"], sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

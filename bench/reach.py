#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Counts the kernels of a project that get a bound or a copy, and why the rest do not.

It repeats each CUDA or HIP command of a compilation database to read the remarks, and
once at each level for the time. The commands must be those of subarch-nvcc or
subarch-clang++, for one target. Their outputs go to a temporary folder.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from compare import cpu_seconds

REMARK = re.compile(r"^(.*)remark: kernel '(.*?)' on \S+: (.*) \[-Rpass", re.MULTILINE)
UNLAUNCHED = ("host code does not use it", "this file never launches it", "device-only output")


@dataclass
class Kernel:
    is_proved: bool = False
    has_copy: bool = False
    no_proof: str = ""
    no_copy: str = "no launch suggests a block"

    def is_bounded(self) -> bool:
        return self.is_proved and not self.no_proof


def kind_of(reason: str) -> str:
    """The reason without its place, names and cure."""
    return re.sub(r" at \S+:\d+", "", re.sub(r"'.*'", "...", reason.partition(";")[0]))


def read_remarks(text: str) -> list[Kernel]:
    kernels: dict[tuple[str, str], Kernel] = {}
    for place, name, message in REMARK.findall(text):
        kernel = kernels.setdefault((place, name), Kernel())
        if message.startswith("no bound proved: "):
            kernel.no_proof = kind_of(message.partition(": ")[2])
        elif message.startswith("no copy"):
            kernel.no_copy = kind_of(message.partition(": ")[2])
        elif message.startswith("copy"):
            kernel.has_copy = True
        else:
            kernel.is_proved |= bool(re.search(r"; from \S*launches", message))
            if message.startswith("at most 1024 threads"):
                kernel.no_proof = "its launches may have as many threads as any"
    return [kernel for kernel in kernels.values() if not kernel.no_proof.startswith(UNLAUNCHED)]


def compile_with(words: list[str], folder: str, flags: list[str]) -> tuple[float, str]:
    """The CPU time of the command, and what it printed."""
    with tempfile.TemporaryDirectory() as scratch:
        words[words.index("-o") + 1] = f"{scratch}/output"
        before = cpu_seconds()
        result = subprocess.run([*words, *flags], cwd=folder, check=True,
                                capture_output=True, text=True, errors="replace")
    return cpu_seconds() - before, result.stderr


def show_reach(level: str, total: int, reasons: list[str]) -> None:
    print(f"{level}: {total - len(reasons)} of {total} kernels")
    for reason, count in Counter(reasons).most_common():
        print(f"  {count:5} {reason}")


def show_time(level: str, seconds: dict[str, float], off: dict[str, float]) -> None:
    worst = max(seconds, key=lambda file: seconds[file] / off[file])
    print(f"{level}: CPU time {sum(seconds.values()) / sum(off.values()):.3f} of off, "
          f"and at most {seconds[worst] / off[worst]:.2f} ({worst})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a compile_commands.json")
    parser.add_argument("--no-times", action="store_true", help="compile only for the remarks")
    options = parser.parse_args()
    levels = [] if options.no_times else ["off", "inferred", "specialized"]
    seconds: dict[str, dict[str, float]] = {level: {} for level in levels}
    kernels: list[Kernel] = []
    for entry in json.loads(options.database.read_text(encoding="utf-8-sig")):
        if not entry["file"].endswith((".cu", ".hip")):
            continue
        words = entry.get("arguments") or shlex.split(entry["command"])
        try:
            _, remarks = compile_with(words, entry["directory"], [
                "--subarch-bounds=specialized", "-Rpass=subarch", "-Rpass-missed=subarch"])
        except subprocess.CalledProcessError:
            print(f"{entry['file']} does not compile, and is left out", file=sys.stderr)
            continue
        kernels += read_remarks(remarks)
        for level in levels:
            seconds[level][entry["file"]], _ = compile_with(
                words, entry["directory"], [f"--subarch-bounds={level}"])
    if not kernels:
        sys.exit(f"{options.database} has no source that launches a kernel")

    unproved = [kernel for kernel in kernels if not kernel.is_bounded()]
    show_reach("inferred", len(kernels), [kernel.no_proof for kernel in unproved])
    show_reach("specialized", len(kernels),
               [kernel.no_copy for kernel in unproved if not kernel.has_copy])
    for level in levels[1:]:
        show_time(level, seconds[level], seconds["off"])


if __name__ == "__main__":
    main()

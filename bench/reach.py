#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Counts the kernels of a project that get a bound or a copy, and why the rest do not.

It repeats each CUDA or HIP command of a compilation database at three levels, and
reads the remarks. The commands must be those of subarch-nvcc or subarch-clang++, for
one target. Their outputs go to a temporary folder.
"""

import argparse
import json
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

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


@dataclass
class Level:
    seconds: dict[str, float] = field(default_factory=dict)
    kernels: list[Kernel] = field(default_factory=list)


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


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(database: Path, names: list[str]) -> dict[str, Level]:
    levels = {name: Level() for name in names}
    for entry in json.loads(database.read_text(encoding="utf-8-sig")):
        if not entry["file"].endswith((".cu", ".hip")):
            continue
        words = entry.get("arguments") or shlex.split(entry["command"])
        for name, level in levels.items():
            with tempfile.TemporaryDirectory() as scratch:
                words[words.index("-o") + 1] = f"{scratch}/output"
                before = cpu_seconds()
                result = subprocess.run(
                    [*words, f"--subarch-bounds={name}", "-Rpass=subarch", "-Rpass-missed=subarch"],
                    cwd=entry["directory"], capture_output=True, text=True, errors="replace")
            if result.returncode:
                print(f"{entry['file']} does not compile at the level {name}", file=sys.stderr)
                break
            level.seconds[entry["file"]] = cpu_seconds() - before
            level.kernels += read_remarks(result.stderr)
    return levels


def show(name: str, level: Level, off: Level | None) -> None:
    missed = [kernel for kernel in level.kernels if not (kernel.is_bounded() or kernel.has_copy)]
    total = len(level.kernels)
    print(f"{name}: {total - len(missed)} of {total} kernels")
    if off and level.seconds:
        ratios = {file: seconds / off.seconds[file] for file, seconds in level.seconds.items()}
        worst = max(ratios, key=ratios.__getitem__)
        overall = sum(level.seconds.values()) / sum(off.seconds[file] for file in ratios)
        print(f"  CPU time {overall:.3f} of off, and at most {ratios[worst]:.2f} ({worst})")
    reasons = Counter(kernel.no_copy if name == "specialized" else kernel.no_proof
                      for kernel in missed)
    for reason, count in reasons.most_common():
        print(f"  {count:5} {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a compile_commands.json")
    parser.add_argument("--no-times", action="store_true", help="skip the build at off")
    options = parser.parse_args()
    names = ["inferred", "specialized"]
    levels = measure(options.database, names if options.no_times else ["off", *names])
    for name in names:
        show(name, levels[name], levels.get("off"))


if __name__ == "__main__":
    main()

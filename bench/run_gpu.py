#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the programs that compare.py linked, checks their results and times them.

It needs only Python and the GPU's driver. It also records profiles, for
compare.py --profiles.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS = 5


def run(program: Path) -> tuple[float, float]:
    """The kernel's median time in milliseconds, and its checksum."""
    profiles = program.parent.parent / "profiles"
    result = subprocess.run([program], capture_output=True, text=True,
                            env={**os.environ, "SUBARCH_PROFILE_DIR": str(profiles)})
    if result.returncode:
        sys.exit(f"{program} failed: {result.stderr.strip()}")
    _, time, checksum = result.stdout.split()
    return float(time), float(checksum)


def compare(folder: Path) -> int:
    if not (folder / "stock").is_dir():
        sys.exit(f"{folder} has no programs; build them with bench/compare.py")
    levels = ["stock", *sorted({path.name for path in folder.iterdir() if path.is_dir()}
                               - {"stock", "record", "profiles", "__pycache__"})]
    print("\n| Kernel | stock (ms) | " + " | ".join(f"{level} speed-up" for level in levels[1:]) + " |")
    print("|---" * (len(levels) + 1) + "|")
    gains, wrong = [], False
    for name in sorted(path.name for path in (folder / "stock").iterdir()):
        run(folder / "record" / name)
        # Taking turns spreads any drift of the clocks over all levels.
        rounds = [[run(folder / level / name) for level in levels] for _ in range(ROUNDS)]
        times = [statistics.median(each[i][0] for each in rounds) for i in range(len(levels))]
        gains.append([times[0] / time for time in times[1:]])
        right = [all(math.isclose(each[i][1], each[0][1], rel_tol=1e-5) for each in rounds)
                 for i in range(1, len(levels))]
        wrong |= not all(right)
        cells = [f"{gain:.3f}" if good else "WRONG" for gain, good in zip(gains[-1], right)]
        print(f"| {name} | {times[0]:.4f} | " + " | ".join(cells) + " |", flush=True)
    means = (f"{statistics.geometric_mean(column):.3f}" for column in zip(*gains))
    print("| geometric mean | | " + " | ".join(means) + " |")
    return wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    sys.exit(compare(parser.parse_args().folder.resolve()))

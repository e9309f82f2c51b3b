# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""at_once.py COMMAND...: sixteen compiles of one source, in one folder."""

import os
import subprocess
import sys
from pathlib import Path

os.mkdir("tmp")
Path("k.cu").write_text("static __global__ void k(int *X) { *X = blockDim.x; }\n"
                        "void launch() { k<<<1, THREADS>>>(nullptr); }\n")


def start(number):
    return subprocess.Popen([*sys.argv[1:], f"-DTHREADS={32 * number}", "-c", "k.cu", "-o", f"{number}.o"],
                            env={**os.environ, "TMPDIR": "tmp"})


numbers = range(1, 17)
assert not any([process.wait() for process in list(map(start, numbers))])
together = [Path(f"{number}.o").read_bytes() for number in numbers]
assert len(set(together)) == 16 and not os.listdir("tmp") and len(os.listdir()) == 18
for number, expected in zip(numbers, together):
    assert not start(number).wait() and Path(f"{number}.o").read_bytes() == expected

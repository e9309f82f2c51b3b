# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""large.py facts|profile

Compiles with a large file, and prints how many times its size that adds to the
peak memory.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

kind = sys.argv[1]
vote = {"value": 7, "votes": 100}
block = {"block": [128, 1, 1], "launches": 100, "grid": [vote] * 3, "arguments": [vote] * 2}
entry, flag, key = {
    "facts": ({"block": 128}, "--subarch-facts", "kernels"),
    "profile": ({"parameters": "(_,i32,i32)", "blocks": [block]}, "--subarch-profile-use", "profile"),
}[kind]
# Written piece by piece, since a child starts with its parent's peak.
with open("large.json", "w") as file:
    file.write(f'{{"version":1,"{key}":[')
    for number in range(50000):
        file.write(json.dumps({"name": f"kernel{number}", **entry}) + ",")
    file.write(json.dumps({"name": "last", **entry}) + "]}")
Path("k.hip").write_text('extern "C" __global__ void last(int *X, int, int) { *X = blockDim.x; }\n')


def peak(*flags):
    job = subprocess.Popen(["subarch-clang++", "--subarch-freestanding", "--target-subarchs=gfx90a",
                            "-Rpass=subarch", "-c", "k.hip", *flags], stderr=subprocess.STDOUT)
    _, status, usage = os.wait4(job.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


times = (peak(flag + "=large.json") - peak()) / os.path.getsize("large.json")
assert times < 15, times

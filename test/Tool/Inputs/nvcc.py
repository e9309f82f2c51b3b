# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares our reading of nvcc's flags with that of nvcc --dryrun."""

import json
import re
import subprocess
import sys

nvcc, version = sys.argv[1:]
names = ["80", "86", "87", "90", "90a", "100", "100a", "100f", "103", "103f", "120"]
cases = [f"-arch={kind}_{name}" for kind in ["sm", "compute"] for name in names]
cases += [f"-gencode arch=compute_{a},code=sm_{b}" for a in names for b in names]
# nvcc lets this one through, for ptxas to refuse.
cases.remove("-gencode arch=compute_90a,code=sm_100a")
cases += ["-arch=all", "-arch all-major", "-arch=sm_70", "-arch=sm_71", "-arch=80", "-code=sm_80",
          "-arch=sm_80 -code=sm_80", "-arch=sm_75 -arch=sm_86", "-arch=all -code=sm_80",
          "--gpu-architecture compute_80 --gpu-code=sm_80,compute_80 -code sm_86",
          "--generate-code=arch=compute_80,code=[sm_80,compute_80] -arch=sm_90",
          '-gencode code="sm_86,compute_80",arch=compute_80', "-gencode arch=compute_80",
          "-gencode arch=compute_80,code=compute_86", "-gencode arch=sm_80,code=sm_80"]

failed = 0
for case in cases:
    theirs = subprocess.run([nvcc, "--dryrun", *case.split(), "-c", "k.cu"],
                            capture_output=True, text=True)
    expected = None if theirs.returncode else set(re.findall(r"kind=(\w+),sm=(\w+)", theirs.stderr))
    ours = subprocess.run(["subarch", "resolve", case, "--cuda=" + version, "--format=json"],
                          capture_output=True, text=True)
    actual = None if ours.returncode else {
        (kind, t["cpu"][3:]) for t in json.loads(ours.stdout)["targets"]
        for kind, key in [("elf", "code"), ("ptx", "ptx")] if t[key]}
    if actual != expected:
        print(case, "gives", actual, "but nvcc", expected)
        failed += 1
sys.exit(failed)

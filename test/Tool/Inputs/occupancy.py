# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""occupancy.py CALCULATOR | llc: compares over every architecture."""

import json
import random
import re
import subprocess
import sys

rng = random.Random(3)


def query(*arguments):
    return json.loads(subprocess.run(["subarch", *arguments, "--format=json"],
                                     capture_output=True).stdout)


def cases(row, registers):
    for _ in range(40):
        yield (rng.choice([1, 32, 64, 96, 128, 256, 384, 1024, rng.randint(1, 1024)]),
               rng.randint(1, rng.choice([40, registers])),
               rng.choice([0, 0, rng.randint(1, 9000), rng.randint(1, row["shared_per_block_opt_in"])]),
               rng.choice([0, 1, rng.randint(2, 16)]))


def calculator(row, sweep):
    number = int(row["name"][3:])
    gpu = [number // 10, number % 10, *(row[key] for key in [
        "max_threads_per_sm", "registers_per_block", "registers_per_sm", "shared_per_sm",
        "shared_per_block_opt_in"]), 1024 if number >= 80 else 0]
    text = "".join(" ".join(map(str, [*gpu, *case])) + "\n" for case in sweep)
    return subprocess.check_output(sys.argv[1], input=text, text=True).split()


def llc(row, sweep):
    text = ""
    for n, (threads, registers, shared, _) in enumerate(sweep):
        text += f"""@lds{n} = addrspace(3) global [{shared} x i8] poison
define amdgpu_kernel void @k{n}() "amdgpu-flat-work-group-size"="{threads},{threads}" {{
  call void asm sideeffect "", "~{{v{registers - 1}}}"()
  {f'store volatile i8 0, ptr addrspace(3) @lds{n}' if shared else ''}
  ret void
}}
"""
    result = subprocess.run(["opt", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + row["name"], "-O1", "-S"],
                            input=text, capture_output=True, text=True)
    output = subprocess.check_output(["llc", "-mcpu=" + row["name"]], input=result.stdout, text=True)
    return re.findall(r"; Occupancy: (\d+)", output)


amd = sys.argv[1] == "llc"
# NVIDIA's calculator starts at sm_30.
names = [t["name"] for t in query("list")["targets"]
         if re.fullmatch("gfx.*" if amd else r"sm_([3-9]|1\d)\d", t["name"])]
failed = 0
for row in query("limits", *names)["targets"]:
    if amd and row["first_llvm"] > int(sys.argv[2]):
        continue
    if row["max_blocks_per_sm"] is None:
        continue
    sweep = list(cases(row, 256 if amd else row["registers_per_thread"]))
    for case, theirs in zip(sweep, (llc if amd else calculator)(row, sweep), strict=True):
        ours = query("occupancy", row["name"], *map("--{}={}".format, ["threads", "registers", "shared", "barriers"], case))
        if ours["waves_per_eu" if amd else "blocks_per_sm"] != int(theirs):
            print(row["name"], case, "gives", ours, "but they say", theirs)
            failed += 1
sys.exit(failed > 0)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""ccache.py FLAG...: every input of the object decides whether ccache may reuse it."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    # ccache distrusts a file that changed in this very second.
    os.utime(name, (time.time() - 10,) * 2)


def build(*flags, **settings):
    # The default -cuid is a hash of the flags, which ccache reorders.
    command = ["subarch-clang++", *sys.argv[1:], "--subarch-freestanding", "-O2", "-Werror",
               "-cuid=k", *flags, "-c", "k.cu", "-o", "k.o"]
    subprocess.run(command, check=True)
    fresh = Path("k.o").read_bytes()
    outcomes = []
    for _ in range(2):
        Path("k.o").unlink()
        Path("stats").write_text("")
        subprocess.run(["ccache", *command], check=True, env={
            **os.environ, "CCACHE_DIR": "cache", "CCACHE_STATSLOG": "stats",
            "CCACHE_SLOPPINESS": "include_file_ctime", **settings})
        assert Path("k.o").read_bytes() == fresh, flags
        outcomes.append("cache_hit" in Path("stats").read_text())
    assert outcomes == [False, True], (flags, outcomes)
    return fresh


def source(value):
    write("k.cu", f"""
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#include "device.h"
#define VALUE {value} + Offset
#else
#define VALUE 0
#endif
extern "C" __global__ void k(int *X) {{ *X = blockDim.x + VALUE; }}
""")


def facts(block):
    write("façts 1.json", json.dumps({"version": 1, "kernels": [{"name": "k", "block": block}]}))


def profile(name, block):
    write(f"profile/{name}.json", json.dumps({"version": 1, "profile": [
        {"name": "k", "parameters": "(_)", "blocks": [
            {"block": [block, 1, 1], "launches": 9, "arguments": [],
             "grid": [{"value": 1, "votes": 9}] * 3}]}]}))


for folder in ["cache", "profile"]:
    shutil.rmtree(folder, ignore_errors=True)
objects = []
for value, offset in [(1, 1), (2, 1), (2, 5)]:
    source(value)
    write("device.h", f"constexpr int Offset = {offset};")
    objects.append(build())
for block in [32, 64]:
    facts(block)
    objects.append(build("--subarch-facts=façts 1.json"))
for block in [96, 128]:
    facts(block)
    objects.append(build("--subarch-facts=façts 1.json", "-MD", CCACHE_DEPEND="1"))
for name, block in [("a", 32), ("a", 64), ("b", 128)]:
    profile(name, block)
    objects.append(build("--subarch-profile-use=profile"))
assert len(set(objects)) == len(objects)

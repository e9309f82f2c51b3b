# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""driver.py CMAKE TOOLKIT GENERATOR TARGET FLAG...

Builds the ordinary project with the driver as its CUDA compiler.
"""

import shutil
import subprocess
import sys
from pathlib import Path

cmake, toolkit, generator, target, *flags = sys.argv[1:]
source, build = Path("source"), Path("build")
for folder in [source, build]:
    shutil.rmtree(folder, ignore_errors=True)
shutil.copytree(Path(__file__).with_name("cuda"), source)


def run(*words):
    return subprocess.check_output(words, text=True)


def block_of(program):
    """From the cubin's EIATTR_REQNTID or EIATTR_MAX_THREADS."""
    listing = run(f"{toolkit}/bin/cuobjdump", "--dump-elf", program)
    for attribute in ["EIATTR_REQNTID", "EIATTR_MAX_THREADS"]:
        if attribute in listing:
            return int(listing.split(attribute)[1].split("Value:")[1].split()[0], 16)
    raise AssertionError(f"{program} has no kernel with a bound")


run(cmake, "-S", source, "-B", build, "-G", generator, "-DCUDAToolkit_ROOT=" + toolkit,
    "-DCMAKE_CUDA_FLAGS=-Werror", *flags)
run(cmake, "--build", build, "--target", target)
program = build / target
assert run(program) == "started\n"
print(*sorted(set(run("subarch", "inspect", program).splitlines())), sep="\n")
print("block", block_of(program))

assert "Building" not in run(cmake, "--build", build, "--target", target)
if target == "whole":
    (source / "size.h").write_text("constexpr int Threads = 96;\n")
    run(cmake, "--build", build, "--target", target)
    print("after a header changed, block", block_of(program))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""bench.py STAND-IN FOLDER [--all-levels] FLAG...

Compares the benchmark's programs with their stock builds, on small inputs. Parsing
the vendor's headers is slow, so they all go into one file.
"""

import os
import sys
from pathlib import Path

import levels

stand_in, folder, *flags = sys.argv[1:]
wanted = ["inferred", "specialized"]
if "--all-levels" in flags:
    flags.remove("--all-levels")
    wanted = ["declared", "inferred", "whole", "specialized", "record", "profile"]

text, calls = '#include "harness.h"\n', ""
for source in sorted(Path(folder).glob("*.cu")):
    program = source.read_text().replace("int main()", "void run()")
    text += f"namespace {source.stem}_program {{\n{program}}}\n"
    calls += f"  {source.stem}_program::run();\n"
Path("all.cu").write_text(f"{text}int main() {{\n{calls}}}\n")

os.environ["SUBARCH_BENCH_TRIAL"] = "1"
program = levels.Program(Path(stand_in), ["all.cu"], ["-I" + folder, *flags], [])
runs, problems = levels.compare(program, wanted)
print(*problems or [f"{len(runs['off'].output)} programs agree"], sep="\n")
sys.exit(bool(problems))

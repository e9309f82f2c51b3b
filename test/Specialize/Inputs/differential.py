"""Runs what each guard chose on the CPU, and compares it with the original."""

import json
import subprocess
import sys
from pathlib import Path

runtime, kernels, warp, *flags = sys.argv[1:]
EXACT = [5, 1, 3, 16, 8, 2, 700, 9]  # Grid, block, arguments.
SMALL = (2**31 - 1) // 16

cases = [EXACT, [SMALL, *EXACT[1:]], [SMALL + 1, *EXACT[1:]]]
cases += [[*EXACT[:i], EXACT[i] + step, *EXACT[i + 1:]] for i in range(8) for step in (-1, 1)]
cases = [case for case in cases if all(case)]
launch = "{0}<<<dim3({1}, {2}, {3}), dim3({4}, {5}, {6})>>>({7}, {8});\n".format
Path("p.cu").write_text(f'#include "{kernels}"\nvoid (*volatile far)(int, int) = table;\n'
                        f"void hint() {{ {launch('table', *EXACT)} }}\n"
                        f"int main() {{ {''.join(launch('far', *case) for case in cases)} }}\n")

compiler = ["subarch-clang++", "--subarch-freestanding", *flags, "p.cu"]
subprocess.run([*compiler, "-O2", "--subarch-bounds=specialized", "-DON_GPU", runtime], check=True)
subprocess.run(["./a.out"], check=True)
chosen = [json.loads(line)["name"] for line in open("launches.jsonl")]

subprocess.run([*compiler, "--subarch-bounds=off", "--cuda-device-only", "-emit-llvm", "-c",
                "-o", "stock.bc"], check=True)
# Copies exist only beside a host job, so their IR is taken from such a compile.
# It then fails to link, for want of record().
dump = subprocess.run([*compiler, "-O2", "--subarch-bounds=specialized", "-c", "-Xarch_device",
                       "-mllvm=-print-after=globaldce", "-Xarch_device", "-mllvm=-print-module-scope"],
                      capture_output=True, text=True).stderr
last = dump[dump.rindex("; ModuleID"):]
Path("ours.ll").write_text(last[:last.index("\n", last.rindex("\n!") + 1) + 1])


def run(module, names):
    lines = [" ".join(map(str, [name, *c[3:6], *c[:3], *(n - 1 for n in c[:3]), *c[6:]]))
             for name, c in zip(names, cases, strict=True)]
    output = subprocess.check_output(["run-kernels", module, warp], input="\n".join(lines), text=True)
    return [row.split()[0] for row in output.splitlines()]


expected = run("stock.bc", ["table"] * len(cases))
assert all(map(str.isdigit, expected)) and run("ours.ll", chosen) == expected
# Without its guard, the copy is right for the one launch alone.
unguarded = run("ours.ll", ["specialized1_table"] * len(cases))
assert [a == b for a, b in zip(unguarded, expected)] == [case == EXACT for case in cases]
print(*(f"{chosen.count(name)} {name}" for name in sorted(set(chosen))), sep=", ")

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""flags.py ROOT MOCK-RUNTIME GROUP FLAG...

Builds and runs one program with stock clang and with Subarch, under flags that
change clang's jobs. Both must write the same files, with the same sections and
exported symbols, and make the same launches.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

root, runtime, group, *common = sys.argv[1:]
common += ["-nogpuinc", "-nogpulib", "-Wno-unknown-cuda-version", "-O2", "-cuid=same",
           "-fno-crash-diagnostics", "-include", f"{root}/include/subarch/freestanding/subarch_gpu.h"]
if "cuda" in common:
    common += ["-Xclang", "-target-sdk-version=12.0"]
CASES = {
    "plain": [[], ["-O0"], ["-g"], ["-g", "-O0", "-gsplit-dwarf"], ["-flto"], ["-flto=thin"],
              ["-fgpu-rdc", "--offload-new-driver"], ["-fgpu-rdc", "--no-offload-new-driver"],
              ["--offload-new-driver"], ["--no-offload-new-driver"], ["-save-temps"],
              ["-MD", "-ftime-trace", "-fstack-usage"], ["pch"]],
    "instrumented": [["-Xarch_host", "-fsanitize=address"], ["-fsanitize=undefined"],
                     ["-Xarch_host", "--coverage"],
                     ["-Xarch_host", "-fprofile-instr-generate", "-Xarch_host", "-fcoverage-mapping"]],
}[group]


def run(folder, *words):
    return subprocess.run(words, cwd=folder, capture_output=True, text=True)


def written(folder):
    # -save-temps also keeps what the driver and the plugin said to each other.
    return [path for path in folder.iterdir() if not path.name.endswith((".request.json", ".answer.json", ".plan.json", ".saved.bc"))]


def observe(compiler, flags, *own):
    # ptxas refuses an accent in debug information.
    name = "naive kernels" if "-g" in flags and "cuda" in common else "naïve kernels"
    folder, sources = Path(name), [name + ".cu", "second.cu"]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for original, copy in zip(["kernels.cu", "second.cu", "size.h"], [*sources, "size.h"]):
        shutil.copy(Path(__file__).with_name(original), folder / copy)
    if flags == ["pch"]:
        made = run(folder, compiler, *own, *common, "--offload-host-only", "-fsyntax-only",
                   "-Xclang", "-emit-pch", "-Xclang", "-o", "-Xclang", "size.pch", "size.h")
        assert not made.returncode, made.stderr
        flags = ["-Xarch_host", "-Wp,-include-pch,size.pch"]
    result = run(folder, compiler, *own, *common, *flags, "-c", *sources, "-Rpass=subarch")
    remarks = result.stderr
    seen = {"status": result.returncode,
            "messages": sorted(set(re.findall(r"(?:warning|error): .*", result.stderr)))}
    seen["files"] = sorted(path.name for path in written(folder))
    # A template's stub becomes private, and leaves its own section.
    seen["sections"] = sorted(set(re.findall(
        r"\] (\.(?:rela|[a-z_]+))", run(folder, "llvm-readelf", "-S", name + ".o").stdout)) - {".group", ".debug_rnglists"})
    symbols = run(folder, "llvm-nm", "-jg", "--defined-only", name + ".o").stdout.split()
    # Clang 19 ends a static kernel's name with the source's inode.
    seen["symbols"] = [re.split(r"__intern__|\.intern\.", symbol)[0] for symbol in symbols if "generic" not in symbol]

    # With one -cuid for two sources, their symbols would clash.
    result = run(folder, compiler, *own, *(flag for flag in common if flag != "-cuid=same"), *flags,
                 *sources, "-x", "none", runtime, "-fuse-ld=lld", "-no-hip-rt", "-o", "prögram")
    seen["links"] = not result.returncode
    if seen["links"]:
        seen["runs"] = run(folder, "./prögram").returncode
        seen["launches"] = [(row["grid"], row["block"]) for row in
                            map(json.loads, (folder / "launches.jsonl").read_text().splitlines())]
        seen["written"] = sorted(path.suffix for path in written(folder))
    return seen, remarks


for flags in CASES:
    stock, _ = observe("clang++", flags)
    for level in ["inferred", "specialized"]:
        ours, remarks = observe("subarch-clang++", flags, "--subarch-bounds=" + level)
        # Guards have hidden tables, and constructors that fill them. Copies are registered.
        if level == "specialized":
            ours["symbols"] = [name for name in ours["symbols"]
                               if not re.match(r"__subarch_|\.offloading\.entry\..*specialized", name)]
            ours["sections"] = [name for name in ours["sections"]
                                if name in stock["sections"] or name not in (".bss", ".data", ".init_array")]
        for key in stock:
            assert ours.get(key) == stock[key], (flags, level, key, stock[key], ours.get(key))
    print(f"[{' '.join(flags)}]", "compiles" * (not stock["status"]), "runs" * (stock.get("runs") == 0),
          "proved" * ("'proved' on" in remarks), flush=True)

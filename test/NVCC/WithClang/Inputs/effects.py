# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""effects.py TOOLKIT GROUP

Gives the same commands to nvcc and to subarch-nvcc, and compares what an observer
sees in their output. Within a group, the commands must not all look alike.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

toolkit, group = sys.argv[1:]
os.environ["PATH"] += os.pathsep + toolkit + "/bin"
compilers = {
    # The sanitizers' runtime breaks it.
    "nvcc": ["env", "LD_PRELOAD=", toolkit + "/bin/nvcc"],
    "ours": ["subarch-nvcc", "--subarch-bounds=specialized", "--subarch-max-copies=0", "--cuda-path=" + toolkit],
}
files = {
    "probe.cu": Path(__file__).with_name("probe.cu").read_text(),
    "macros.cu": "seen A B C __CUDA_ARCH__ __CUDA_ARCH_LIST__ __cplusplus __CUDACC_VER_MAJOR__\n"
    + "".join(f"#ifdef {name}\nseen is_{name}\n#endif\n" for name in [
        "__NVCC__", "__CUDACC__", "__CUDACC_RDC__", "__CUDACC_DEBUG__", "__CUDACC_EXTENDED_LAMBDA__",
        "__CUDACC_RELAXED_CONSTEXPR__", "CUDA_API_PER_THREAD_DEFAULT_STREAM"]),
    "host.cpp": "seen __CUDA_ARCH_LIST__ __NVCC__ __CUDACC__ __OPTIMIZE__ __OPTIMIZE_SIZE__\n",
    "pre.h": "#define C included\n",
    "options.txt": '-DA="two words"\n  -DB=2\n',
    "caller.cu": '#include "pre.h"\n__device__ int far();\n__global__ void k(int *P) { *P = far(); }\n'
    "int main() { k<<<1, 1>>>(0); }\n",
    "callee.cu": "__device__ int far() { return 7; }\n__global__ void idle() {}\n",
    "kernel.cpp": "__global__ void k() {}\n",
    "main.cpp": "#include <cuda_runtime.h>\nint main() { return cudaGetLastError(); }\n",
}


def run(*words):
    return subprocess.run(words, capture_output=True, text=True).stdout


def arithmetic(_):
    listing = run("cuobjdump", "-sass", "probe.cubin")
    code = {part.split()[0]: part for part in listing.split("Function : ")[1:]}
    return {
        "exact division": "CALL" in code["divide"],
        "exact root": "CALL" in code["root"],
        "fast sine": "MUFU.SIN" in code["sine"],
        "fused": "FFMA" in code["fuse"],
        "flushed": ".FTZ" in code["fuse"],
    }


def code(_):
    usage = run("cuobjdump", "-res-usage", "probe.o")
    elf = run("cuobjdump", "-elf", "probe.o")
    fuse = run("cuobjdump", "-sass", "-fun", "fuse", "probe.o")
    return {
        "capped": int(re.search(r"pressure:\s+REG:(\d+)", usage)[1]) <= 32,
        "optimized": "LDG" in fuse,
        "fused": "FFMA" in fuse,
        "lines": ".debug_line" in elf,
        "variables": "DW_TAG_formal_parameter" in elf,
        "host debug": ".debug_info" in run("llvm-readelf", "-S", "probe.o"),
        "stream": sorted(set(re.findall(r"cuda\w+_pt[sd][sz]", run("llvm-nm", "-u", "probe.o")))),
    }


def images(_):
    return sorted(run("subarch", "inspect", "callee.o").split("\n"))


def macros(printed):
    return [line.replace(" ", "") for line in printed.splitlines() if line.startswith("seen")]


def outputs(_):
    made = {}
    for path in sorted(Path().rglob("*")):
        if path.is_file() and str(path) not in files:
            head = path.read_bytes()[:18]
            if path.suffix == ".d":
                text = path.read_text()
                made[str(path)] = text.split(":")[0].strip(), "pre.h" in text, "pre.h:" in text
            else:
                # The magic number, and the kind of an ELF file.
                kind = head[:4] + head[16:] * head.startswith(b"\x7fELF") if path.suffix != ".ptx" else ""
                made[str(path)] = kind, run("subarch", "inspect", path).split()[:2]
    return made


def runtime(_):
    return "libcudart" in run("llvm-readelf", "-d", "a.out"), "/elsewhere" in run("llvm-readelf", "-d", "a.out")


groups = {
    "arithmetic": (arithmetic, "-cubin -arch=sm_90 probe.cu", [
        "", "--use_fast_math", "-ftz=true", "--prec-div false", "-prec-sqrt=false", "--fmad=false",
        "-use_fast_math -prec-div=true -prec-sqrt=true -ftz=false", "-O0", "-Xcompiler -ffast-math",
        "-Xcompiler -fopenmp-simd,-mno-avx256-split-unaligned-load"]),
    "code": (code, "-c -arch=sm_90 probe.cu", [
        "", "-maxrregcount 32", "-Xptxas=-O3,-maxrregcount=32", "-lineinfo", "-g -O0", "-G",
        "--default-stream per-thread"]),
    "images": (images, "-c callee.cu", [
        "", "-arch sm_80", "-arch=compute_80", "-arch=compute_80 -code=sm_80,sm_86", "-arch=sm_90a",
        "--generate-code=arch=compute_80,code=[compute_80,sm_80] -gencode arch=compute_90,code=sm_90 -t 2",
        '-gencode arch=compute_80,code=\\"sm_80,compute_80\\"', "-rdc=true -arch=sm_90"]),
    "macros": (macros, "-E -arch=sm_80 macros.cu", [
        "", "-DA=1,B=2", "-D A=1 -DB -UB", "'-DA=1\\,2'", "'-DA=\"x,y\"'", "'-DA=x y'", "-optf options.txt",
        "-include pre.h", "-Xcompiler -DA=1,-DB=2", "--compiler-options '-DA=1 -DB=2'",
        "--compiler-options \"'-DA=1'\"", "--std c++20", "-rdc=true -G",
        "--extended-lambda --expt-relaxed-constexpr", "-default-stream=per-thread",
        "-forward-unknown-to-host-compiler -Wall -DA"]),
    "host": (macros, "-E host.cpp", [
        "", "-arch=sm_90 -O2", "-Xcompiler -Os", "-O3 -Xcompiler -Os", "-Xcompiler -O0 -O3"]),
    "outputs": (outputs, "-arch=sm_90", [
        "-ptx callee.cu", "-cubin callee.cu -o x.bin", "-fatbin callee.cu", "-dc caller.cu callee.cu",
        "-c callee.cu -odir sub", "-rdc=true -dlink caller.cu callee.cu", "-rdc=true caller.cu callee.cu -o app",
        "-lib callee.cu -o libx.a", "-shared -Xcompiler -fPIC probe.cu -o libx.so", "-M caller.cu -o x.d",
        "-dc -MD -MP caller.cu -o sub/x.o", "-dc -MMD -MF x.d -MT goal caller.cu", "-x cu -c kernel.cpp"]),
    "runtime": (runtime, "main.cpp", ["", "--cudart shared", "-Xlinker -rpath,/elsewhere", "-ccbin g++"]),
}

observe, common, cases = groups[group]
start, seen, wrong = Path.cwd(), [], []
for case in cases:
    answers = {}
    for name, compiler in compilers.items():
        shutil.rmtree(start / name, ignore_errors=True)
        (start / name / "sub").mkdir(parents=True)
        os.chdir(start / name)
        for path, text in files.items():
            Path(path).write_text(text)
        answers[name] = observe(subprocess.check_output(compiler + shlex.split(f"{common} {case}"), text=True))
    seen.append(answers["nvcc"])
    if answers["nvcc"] != answers["ours"]:
        wrong.append(f"{case}\n  nvcc {answers['nvcc']}\n  ours {answers['ours']}")
assert not wrong, "\n".join(wrong)
assert any(answer != seen[0] for answer in seen), seen

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import glob
import os
import shlex
import shutil
import subprocess
import sys

sys.dont_write_bytecode = True
sys.path.append(os.path.join(config.subarch_root, "test", "Inputs"))
import tiers

ONLY_FOR_ALL = ["chromium", "compiler-rt", "mlir-translate", "other-opt", "rust-core", "rustc"]

config.name = "Subarch"
tier = lit_config.params.get("tier", "all")
if tier not in tiers.TIERS:
    lit_config.fatal(f"unknown tier '{tier}'; the tiers are {', '.join(tiers.TIERS)}")
config.test_format = tiers.TieredTest(tier)
config.suffixes = [".ll", ".cu", ".hip", ".cl", ".c", ".test"]
config.excludes = ["Inputs", "tools"]
config.test_source_root = os.path.join(config.subarch_root, "test")
config.test_exec_root = os.path.join(config.subarch_build, "test")

# conda-forge keeps FileCheck and its relatives in libexec.
config.environment["PATH"] = os.pathsep.join(
    [
        config.subarch_bindir,
        os.path.join(config.subarch_build, "test-bin"),
        config.llvm_bindir,
        os.path.join(config.llvm_bindir, "..", "libexec", "llvm"),
        os.environ["PATH"],
    ]
)

config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

for release in range(19, config.llvm_release + 1):
    config.available_features.add(f"llvm-{release}+")

if shutil.which("nvidia-smi") and not subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode:
    config.available_features.add("gpu")

if shutil.which("unshare") and not subprocess.run(
        ["unshare", "-rm", "mount", "-t", "tmpfs", "none", config.subarch_build],
        capture_output=True).returncode:
    config.available_features.add("tmpfs")

if config.llvm_bindir == f"/usr/lib/llvm-{config.llvm_release}/bin":
    config.available_features.add("debian-llvm")
else:
    # Its clang may have a sysroot of its own, which the system's compiler cannot link.
    config.environment["CXX"] = os.path.join(config.llvm_bindir, "clang++")

# clang and opt lack the sanitizers' runtime, which must be loaded first.
if config.sanitizer_runtime:
    config.available_features.add("sanitized")
    config.environment["LD_PRELOAD"] = config.sanitizer_runtime
    # Clang leaves its memory to the system, and so do the other tools.
    config.environment["ASAN_OPTIONS"] = "detect_leaks=0:abort_on_error=1"
    config.environment["UBSAN_OPTIONS"] = "abort_on_error=1"

substitutions = {
    "%plugin": f"{config.subarch_libdir}/libSubarch.so",
    "%mock-runtime": f"{config.subarch_libdir}/libSubarchMockRuntime.a",
    "%libdir": config.subarch_libdir,
    "%bindir": config.subarch_bindir,
    "%build": config.subarch_build,
    "%cmake": config.cmake,
    "%cpack": config.cpack,
    "%host-cxx": config.host_cxx,
    "%lit": config.lit,
    "%llvm-cmake": config.llvm_cmake,
    "%llvm-bindir": config.llvm_bindir,
    "%root": config.subarch_root,
    "%python": sys.executable,
    "%release": str(config.llvm_release),
}

# A feature that is found also becomes a substitution for its path.
others = [
    path
    for path in sorted(glob.glob("/usr/lib/llvm-*/bin/opt"))
    if 19 <= int(path.split("/")[3][5:]) != config.llvm_release
]
optional = {**config.toolkits, "other-opt": others[0] if others else ""}
for tool in ["bash", "ccache", "chromium", "dpkg-shlibdeps", "git", "groff", "make", "ninja"]:
    optional[tool] = shutil.which(tool)
optional["mlir-translate"] = os.path.join(config.llvm_bindir, "mlir-translate")
# The distribution's, which goes with its source.
optional["rustc"] = "/usr/bin/rustc"
optional["rust-core"] = next(iter(glob.glob("/usr/src/rustc-*/library/core/src/lib.rs")), "")
optional["stand-in"] = os.path.join(config.subarch_build, "test-bin", "libStandIn.so")
optional["compiler-rt"] = subprocess.check_output(
    [os.path.join(config.llvm_bindir, "clang"), "--rtlib=compiler-rt", "-print-libgcc-file-name"],
    text=True).strip()
for feature, path in optional.items():
    if path and os.path.exists(path):
        config.available_features.add(feature)
        substitutions["%" + feature] = path
    # A second release may live in a system of its own, which needs none of those.
    elif config.require_all and (tier == "all" or feature not in ONLY_FOR_ALL):
        lit_config.fatal(f"the tests need {feature}, which is missing")

# nvcc refuses a system that is much newer than it is.
if "cuda13" in config.available_features and not subprocess.run(
        [config.toolkits["cuda13"] + "/bin/nvcc", "-E", "-x", "cu", os.devnull], capture_output=True).returncode:
    config.available_features.add("nvcc")
elif config.require_all and tier == "all":
    lit_config.fatal("the tests need an nvcc that accepts this system's GCC")

config.substitutions += [
    ("%opt", "opt -load-pass-plugin=%plugin"),
    ("%device", "subarch-clang++ --subarch-freestanding --cuda-device-only"),
    # Any warning, error or remark that a test does not expect fails it.
    (
        "%strict",
        "FileCheck --implicit-check-not=warning: --implicit-check-not=error: "
        "--implicit-check-not=remark:",
    ),
    # The new offload driver leaves no assembly of HIP's.
    ("%keep-asm", "-save-temps --no-offload-new-driver"),
    ("%link-stand-in", "%stand-in -Wl,-rpath,%build/test-bin,--allow-shlib-undefined"),
    ("%levels", "%python %root/test/Programs/Inputs/levels.py %stand-in"),
    ("%with-runtime", "--subarch-freestanding -I%root/test/Programs/Inputs"),
    # For other projects' programs that the sanitizers' runtime breaks.
    ("%unsanitized", "env LD_PRELOAD="),
    ("%status", "%python %root/test/Inputs/status.py"),
    *((name, shlex.quote(value)) for name, value in substitutions.items()),
]

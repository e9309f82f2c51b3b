# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks every row of the table against llc, or against a toolkit's ptxas."""

import json
import re
import subprocess
import sys
import tempfile


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True)


def query(*arguments):
    return json.loads(run("subarch", *arguments, "--format=json").stdout)["targets"]


def llc(row, body, *flags):
    (target,) = query("resolve", row["name"])
    return run("llc", "-mtriple=" + target["triple"], "-mcpu=" + target["cpu"],
               "--amdhsa-code-object-version=6", *flags, text=body)


def amd_kernel(lds):
    return f"""
@lds = addrspace(3) global [{lds} x i8] poison
define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,1024" {{
  store volatile i8 0, ptr addrspace(3) @lds
  ret void
}}"""


def check_llc(row, release):
    name = row["name"]
    known = run("llc", "-mtriple=" + query("resolve", name)[0]["triple"],
                "-mcpu=" + name).stderr.find("not a recognized") < 0
    if known and name.startswith("sm_"):
        known = not run("clang", "--target=nvptx64-nvidia-cuda", "-march=" + name.rstrip("f"),
                        "-xc", "-fsyntax-only", "-").returncode
    assert known == (row["first_llvm"] <= release)
    if not known:
        return
    if name.startswith("sm_"):
        version = max(row["min_ptx"], "3.2")
        result = llc(row, "", "-mattr=+ptx" + version.replace(".", ""))
        assert f".target {name}\n" in result.stdout and not result.stderr
        default = re.search(r"\.version (\S+)", llc(row, "").stdout)[1]
        assert default == version or name == "sm_30", default
        return
    if (name, release) in [("gfx1250", 21), ("gfx1310", 23), ("gfx13-generic", 23)]:
        return  # It has the name, but not yet the limits.
    result = llc(row, amd_kernel(row["shared_per_block"]))
    assert not result.stderr, result.stderr
    assert f".wavefront_size: {row['warp_size']}\n" in result.stdout
    assert f".max_flat_workgroup_size: {row['max_threads_per_block']}\n" in result.stdout
    assert "exceeds limit" in llc(row, amd_kernel(row["shared_per_block"] + 1)).stderr
    for feature in ["xnack", "sramecc"]:
        if name.startswith("gfx125") and feature == "sramecc" and release < 23:
            continue  # It cannot name that yet.
        result = run("clang", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-xc", "-E",
                     "-mcode-object-version=6", f"-mcpu={name}:{feature}+", "-###", "-")
        assert ("invalid target ID" not in result.stderr) == row[feature], feature


def check_ptxas(row, ptxas, version):
    def assemble(directives, shared=4):
        with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
            file.write(f""".version {max(row["min_ptx"], "6.0")}
.target {row["name"]}
.address_size 64
.entry k() {directives} {{ .shared .b8 s[{shared}]; st.volatile.shared.u8 [s], 0; ret; }}
""")
            file.flush()
            return run(ptxas, "-arch", row["name"], file.name, "-o", "/dev/null").stderr

    has = float(row["first_cuda"]) <= version <= float(row.get("last_cuda", 99))
    assert (assemble("") == "") == has
    if not has:
        return
    blocks, threads = row["max_blocks_per_sm"], row["max_threads_per_sm"]
    assert not assemble(f".maxntid 32 .minnctapersm {blocks}")
    assert "out of range" in assemble(f".maxntid 32 .minnctapersm {blocks + 1}")
    assert not assemble(f".maxntid 128 .minnctapersm {threads // 128}")
    assert "out of range" in assemble(f".maxntid 128 .minnctapersm {threads // 128 + 1}")
    assert not assemble("", row["shared_per_block"])
    assert "too much shared" in assemble("", row["shared_per_block_opt_in"] + 1)
    cluster = assemble(".explicitcluster .reqnctapercluster 2")
    assert (cluster == "") == (row["max_portable_cluster"] > 0)


rows = query("limits", *(row["name"] for row in query("list")))
if sys.argv[1] != "llc":
    rows = [row for row in rows if row["name"].startswith("sm_")]
for row in rows:
    print(row["name"])
    if sys.argv[1] == "llc":
        check_llc(row, int(sys.argv[2]))
    else:
        check_ptxas(row, sys.argv[1], float(sys.argv[2]))
print(len(rows), "rows agree")

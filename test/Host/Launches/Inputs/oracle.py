# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""oracle.py cuda|hip TOOLKIT MOCK-RUNTIME CASE...

Builds and runs each case against the mock runtime, and checks every launch
against the bounds in the cubin or code object that it would reach. A case is a
.cu file or a folder of them, with comments in the first:

  // FLAGS: FLAG...              more compiler flags
  // ARGS: ARG...                program arguments; one run for each line
  // ONLY: cuda                  HIP 5 lacks what it uses
  // EXPECT: NAME exact X,Y,Z    every launch of *NAME* reaches that exact block
  // EXPECT: NAME max N          ... reaches a bound of at most N threads
  // EXPECT: NAME guarded X,Y,Z  as exact, but only launches with that block
"""

import json
import math
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

language, toolkit, runtime, *cases = sys.argv[1:]
TARGET, HEADERS = {
    "cuda": (["--cuda-path=" + toolkit, "--target-subarchs=sm_90", "-Xcuda-fatbinary", "--compress=false"], []),
    "hip": (["--target-subarchs=gfx90a"],
            ["--rocm-path=" + toolkit, "-include", Path(__file__).with_name("as-hip.h")]),
}[language]
BARE = ["--subarch-freestanding", "-include", Path(__file__).with_name("bare.h")]


def cubin_bounds(image, name):
    """Walks the records of .nv.info.NAME for .reqntid and .maxntid."""
    data = image.read_bytes()
    elf = data[data.index(b"\x7fELF"):]
    table, stride, count, names = struct.unpack_from("<Q10xHHH", elf, 0x28)
    rows = [struct.unpack_from("<I20xQQ", elf, table + i * stride) for i in range(count)]
    ((at, size),) = [row[1:] for row in rows
                     if elf.startswith(f".nv.info.{name}\0".encode(), rows[names][1] + row[0])]
    found, end = {}, at + size
    while at < end:
        form, attribute, length = struct.unpack_from("<BBH", elf, at)
        if form == 4 and attribute in (0x05, 0x10):
            found[attribute] = list(struct.unpack_from("<III", elf, at + 4))
        at += 4 + (length if form == 4 else 0)
    return found.get(0x10), math.prod(found.get(0x10) or found.get(0x05) or [1024])


def code_object_bounds(image, name):
    notes = subprocess.check_output(["llvm-readelf", "--notes", image], text=True)
    (kernel,) = [part for part in re.split(r"^  - \.", notes, flags=re.M)
                 if re.search(rf"\.symbol: +'?{re.escape(name)}\.kd", part)]
    exact = re.search(r"reqd_workgroup_size:" + r"\s+- (\d+)" * 3, kernel)
    return (exact and list(map(int, exact.groups())),
            int(re.search(r"max_flat_workgroup_size: (\d+)", kernel)[1]))


class Case:
    def __init__(self, path):
        self.sources = [path] if path.is_file() else sorted(path.glob("*.cu"))

    def comments(self, key):
        return re.findall(rf"^// {key}:(.*)$", self.sources[0].read_text(), re.M)

    def applies(self):
        return all(only.strip() == language for only in self.comments("ONLY"))

    def needs_headers(self):
        """Parsing a vendor's headers takes most of a case's time."""
        files = self.sources if len(self.sources) == 1 else self.sources[0].parent.iterdir()
        return any(re.search(r"#include <|\b(cuda|hip)(?!Malloc\b|DeviceSynchronize)[A-Z]|\bmin\(", file.read_text())
                   for file in files)

    def build(self, work):
        flags = shlex.split(" ".join(self.comments("FLAGS")))
        flags += TARGET + (HEADERS if self.needs_headers() else BARE)
        objects = [work / (source.name + ".o") for source in self.sources]
        for source, output in zip(self.sources, objects):
            subprocess.run(["subarch-clang++", "-O2", "-w", "--subarch-private-templates", "-c", source, "-o", output, *flags],
                           check=True)
        subprocess.run(["clang++", *objects, runtime, "-o", work / "program"], check=True)

    def launches(self, work):
        """Each launch, with the exact block and the most threads that its kernel allows."""
        for arguments in self.comments("ARGS") or [""]:
            subprocess.run([work / "program", *shlex.split(arguments)], cwd=work, check=True)
        read_bounds = cubin_bounds if language == "cuda" else code_object_bounds
        for line in (work / "launches.jsonl").read_text().splitlines():
            launch = json.loads(line)
            launch["exact"], launch["most"] = read_bounds(work / f"{launch['image']}.image",
                                                          launch["name"])
            yield launch


def unsound(launches):
    for launch in launches:
        if launch["exact"] not in (None, launch["block"]) or math.prod(launch["block"]) > launch["most"]:
            yield f"UNSOUND: {launch} breaks its kernel's bound"
        if language == "cuda" and launch["shared"] > launch["shared_limit"]:
            yield f"UNSOUND: {launch} has too much shared memory"


def missed(case, launches):
    for name, kind, value in map(str.split, case.comments("EXPECT")):
        sizes = list(map(int, value.split(",")))
        relevant = [launch for launch in launches
                    if name in launch["name"] and (kind != "guarded" or launch["block"] == sizes)]
        met = [launch["most"] <= sizes[0] if kind == "max" else launch["exact"] == sizes
               for launch in relevant]
        if not met or not all(met):
            yield f"MISSED: {name} {kind} {value}"


def main():
    failed = False
    for path in map(Path, cases):
        case = Case(path)
        if not case.applies():
            print(path.name, "skipped: not for", language, flush=True)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            case.build(Path(scratch))
            launches = list(case.launches(Path(scratch)))
        problems = [*unsound(launches), *missed(case, launches)]
        print(path.name, "\n  ".join(["failed", *problems]) if problems else "ok", flush=True)
        failed |= bool(problems)
    return failed


sys.exit(main())

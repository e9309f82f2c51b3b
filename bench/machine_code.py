# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Reads each kernel's figures out of a host object, whoever compiled it."""

import re
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import inflight


@dataclass
class Kernel:
    instructions: int
    registers: int
    spill_bytes: int
    in_flight: int
    parameter_sizes: list[int]


def sections(elf: bytes) -> dict[str, bytes]:
    table, stride, count, names = struct.unpack_from("<Q10xHHH", elf, 0x28)
    rows = [struct.unpack_from("<I20xQQ", elf, table + i * stride) for i in range(count)]
    strings = elf[rows[names][1]:]
    return {
        strings[name:strings.index(0, name)].decode(): elf[offset:offset + size]
        for name, offset, size in rows
    }


def parameter_sizes(info: bytes) -> Iterator[tuple[int, int]]:
    """Each parameter's position and size."""
    at = 0
    while at < len(info):
        form, attribute, size = struct.unpack_from("<BBH", info, at)
        if attribute == 0x17:
            position, flags = struct.unpack_from("<4xH2xI", info, at + 4)
            yield position, flags >> 18
        at += 4 + (size if form == 4 else 0)


def read_cuda(host: Path, log: str, nvdisasm: Path) -> dict[str, Kernel]:
    """For sm_70 and later, whose instructions have 16 bytes. log is from ptxas -v."""
    fatbin = sections(host.read_bytes()).get(".nv_fatbin", b"")
    if b"\x7fELF" not in fatbin:
        return {}
    image = host.with_suffix(".cubin")
    image.write_bytes(fatbin[fatbin.index(b"\x7fELF"):])
    cubin = sections(image.read_bytes())
    listing = subprocess.check_output([nvdisasm, "-c", "-ndf", image], text=True, stderr=subprocess.DEVNULL)
    bodies = dict(re.findall(r"^\.text\.(\S+):\n(.*?)(?=^//-{5}|\Z)", listing, re.M | re.S))
    nop = 0x918
    spills = dict(re.findall(r"properties for (\S+)\n.* (\d+) bytes spill stores", log))
    return {
        name: Kernel(
            sum(word & 0xFFF != nop
                for (word,) in struct.iter_unpack("<H14x", cubin[".text." + name])),
            int(registers),
            int(spills[name]),
            inflight.in_sass(bodies[name]),
            [size for _, size in sorted(parameter_sizes(cubin[".nv.info." + name]))],
        )
        # A kernel that was built again has its last figures.
        for name, registers in re.findall(r"entry function '(\S+)'.*?Used (\d+) reg", log, re.S)
        if name in bodies
    }


def read_hip(host: Path, llvm: Path) -> dict[str, Kernel]:
    bundle = sections(host.read_bytes()).get(".hip_fatbin", b"")
    if b"\x7fELF" not in bundle:
        return {}
    image = host.with_suffix(".hsaco")
    image.write_bytes(bundle[bundle.index(b"\x7fELF"):])
    listing = subprocess.check_output([llvm / "llvm-objdump", "-d", image], text=True)
    bodies = dict(re.findall(r"^\w+ <(.*)>:\n((?:\t.*\n)*)", listing, re.M))
    notes = subprocess.check_output([llvm / "llvm-readelf", "--notes", image], text=True)
    kernels = {}
    for entry in re.split(r"^  - (?=\.)", notes, flags=re.M)[1:]:
        fields = dict(re.findall(r"^    \.(\w+): *'?([^'\n]*)", entry, re.M))
        name = fields["symbol"].removesuffix(".kd")
        kernels[name] = Kernel(
            len(re.findall(r"^\t(?!s_nop|s_code_end|\s*\.\.\.)", bodies[name], re.M)),
            int(fields["vgpr_count"]), 4 * int(fields["vgpr_spill_count"]),
            inflight.in_amd(bodies[name]),
            [int(size) for size in re.findall(r"\.size: +(\d+)\n +\.value_kind: +(?!hidden| )", entry)],
        )
    return kernels

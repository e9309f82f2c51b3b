# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds the most bytes that a thread has asked of global memory and not yet waited for.

It reads a kernel's machine code in order, and starts afresh after each jump.
"""

import re


def in_sass(body: str) -> int:
    most = 0
    pending: list[tuple[set[int], int]] = []
    for predicate, opcode, operands in re.findall(r"\*/\s+(@\S+ +)?([A-Z][\w.]*) *([^;]*);", body):
        kind = opcode.split(".")[0]
        used = {int(number) + half for number, pair in re.findall(r"\bR(\d+)(\.64)?", operands)
                for half in range(2 if pair else 1)}
        # Loads come back in order.
        if waited := [index for index, (targets, _) in enumerate(pending) if targets & used]:
            pending = pending[waited[-1] + 1:]
        if kind in ("BAR", "CALL") or (kind in ("BRA", "EXIT") and not predicate):
            pending = []
        if kind in ("LDG", "LD") and (first := re.match(r"(?:P\w, )?R(\d+)", operands)):
            width = re.search(r"\.[US]?(8|16|64|128)\b", opcode)
            size = int(width[1]) // 8 if width else 4
            pending.append((set(range(int(first[1]), int(first[1]) + max(size // 4, 1))), size))
            most = max(most, sum(size for _, size in pending))
    return most


def in_amd(body: str) -> int:
    """Counts as gfx9 does, which waits for loads and stores in order. Scalar loads are left out."""
    sizes = {"byte": 1, "short": 2, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16,
             "_u8": 1, "_i8": 1, "16": 2, "_b64": 8, "_b96": 12, "_b128": 16}
    most = 0
    pending: list[int] = []
    for opcode, operands in re.findall(r"^\t(\w+)([^/\n]*)", body, re.M):
        if count := re.search(r"vmcnt\((\d+)\)", operands):
            pending = pending[max(len(pending) - int(count[1]), 0):]
        elif opcode in ("s_branch", "s_endpgm"):
            pending = []
        elif re.match(r"(global|flat)_store", opcode):
            pending.append(0)
        elif re.match(r"(global|flat)_load", opcode):
            pending.append(next((size for word, size in sizes.items() if word in opcode), 4))
            most = max(most, sum(pending))
    return most

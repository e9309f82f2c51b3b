# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs kernels on the CPU with and without Subarch, and compares the results.

Then it narrows each range by one, at each end, and expects to notice.
"""

import json
import math
import random
import re
import subprocess
import sys
from pathlib import Path

target = sys.argv[1]
nvidia = target.startswith("sm_")
source = Path(__file__).with_name("kernels.cu")
rng = random.Random(7)

# The hardware's limits are written out again, so that the table is tested too.
MAX_BLOCK = [1024, 1024, 64 if nvidia else 1024]
ANY = [(1, 2**32)] * 3
KERNELS = {  # Threads, block, grid.
    "table": (1024, ANY, ANY),
    "bounded": (96, ANY, ANY),
    "exact": (1024, [(256, 256), (1, 1), (1, 1)], ANY),
    "tile": (1024, [(16, 16), (8, 8), (2, 2)], [(5, 5), (1, 1), (3, 9)]),
    "ranged": (1024, [(32, 200), (2, 4), (1, 1)], [(10, 70000), (1, 1), (1, 1)]),
    "block_stride": (1024, [(256, 256), (1, 1), (1, 1)], ANY),
    "grid_stride": (1024, [(256, 256), (1, 1), (1, 1)], [(4, 4), (1, 1), (1, 1)]),
}


def max_grid(axis, block):
    return [2**31 - 1, 65535, 65535][axis] if nvidia else (2**32 - 1) // block[axis]


def launches(name):
    threads, blocks, grids = KERNELS[name]
    for count in range(30):
        # One axis at its largest, or all at their smallest; then at random.
        block = [low for low, _ in blocks]
        for axis in [[0], [1], [2], []][count % 4] if count < 12 else rng.sample(range(3), 3):
            most = min(blocks[axis][1], MAX_BLOCK[axis], threads // (math.prod(block) // block[axis]))
            block[axis] = most if count < 12 else rng.randint(block[axis], most)
        grid, block_id = [], []
        for axis, (low, high) in enumerate(grids):
            high = min(high, max_grid(axis, block))
            grid.append([high, low, rng.randint(low, high)][min(count // 4, 2)])
            block_id.append(grid[-1] - 1 if count < 8 else rng.randrange(grid[-1]))
        yield line(name, block, grid, block_id)


def line(name, block, grid, block_id):
    numbers = [*block, *grid, *block_id, rng.randint(0, 5000), rng.randint(1, 99)]
    return " ".join(map(str, [name, *numbers])) + "\n"


def compile_to(name, *flags):
    subprocess.run(["subarch-clang++", "--subarch-freestanding", "--cuda-device-only", "-S",
                    "-emit-llvm", "--target-subarchs=" + target, source, "-o", name, *flags],
                   check=True)
    return name


def run(module, lines):
    output = subprocess.check_output(["run-kernels", module],
                                     input="".join(lines), text=True)
    return [row.split()[0] for row in output.splitlines()]


def executed(module, name):
    output = subprocess.check_output(["run-kernels", module], text=True,
                                     input="".join(each for each in lines if each.startswith(name)))
    return sum(int(row.split()[1]) for row in output.splitlines())


def definition(text, name):
    return re.search(rf"^define [^\n]*@{name}\(.*?^}}", text, re.M | re.S)


def length(module, name):
    return definition(Path(module).read_text(), name)[0].count("\n  ")


def shape(axes):
    return [{"min": low, "max": high} for low, high in axes]


Path("facts.json").write_text(json.dumps({"version": 1, "kernels": [
    {"name": name, **{key: shape(axes) for key, axes in [("block", block), ("grid", grid)]
                      if axes is not ANY}}
    for name, (_, block, grid) in KERNELS.items()]}))
FACTS = "--subarch-facts=facts.json"


def check_results(lines):
    """Every build must compute what stock's unoptimized code does."""
    expected = run(compile_to("stock.ll", "-O0", "--subarch-bounds=off"), lines)
    assert len(expected) == len(lines) and all(map(str.isdigit, expected))
    for flags in [["-O0"], ["-O3", "--subarch-check"], ["-O3"]]:
        assert run(compile_to("ours.ll", FACTS, *flags), lines) == expected, flags
    print(len(lines), "launches agree")


def print_costs():
    compile_to("stock.ll", "-O3", "--subarch-bounds=off")
    for name in KERNELS:
        print(f"{name} has {length('ours.ll', name) / length('stock.ll', name):.3f} of stock's IR",
              f"and executes {executed('ours.ll', name) / executed('stock.ll', name):.3f}")


def check_traps():
    """Launches that miss the facts of "tile" by one must trap under --subarch-check."""
    least, most = [16, 8, 2, 5, 1, 3], [16, 8, 2, 5, 1, 9]
    misses = []
    for axis in range(6):
        for limit, step in [(least, -1), (most, 1)]:
            sizes = [size + step * (index == axis) for index, size in enumerate(limit)]
            if sizes[axis]:
                misses.append(line("tile", sizes[:3], sizes[3:], [0, 0, 0]))
    assert set(run(compile_to("checked.ll", FACTS, "-O3", "--subarch-check"), misses)) == {"trap"}
    print(len(misses), "wrong launches trap")


def narrowed(text, name):
    """Yields the module with one range of one kernel narrowed by one, in every such way."""
    body = definition(text, name)
    attribute = re.compile(r"range\(i32 (\d+), (-?\d+)\) i32 @llvm\.(?:nvvm|amdgcn)")
    ranges = list(attribute.finditer(text, *body.span()))
    for node in set(re.findall(r"load i16.*!range (!\d+)", body[0])):
        ranges.append(re.search(rf"^{node} = !{{i16 (\d+), i16 (\d+)}}", text, re.M))
    for found in ranges:
        for end, step in [(1, 1), (2, -1)]:
            wrong = (int(found[end]) + step) % 2**32
            yield text[:found.start(end)] + str(wrong) + text[found.end(end):]


def check_wrong_ranges():
    noticed = 0
    # By name, the pass also gives ranges to the kernels that gain nothing from them.
    plugin = subprocess.check_output(["subarch", "config", "--plugin"], text=True).strip()
    ranged = subprocess.check_output(
        ["opt", "-load-pass-plugin=" + plugin, "-passes=subarch-bounds", "-S", "ours.ll"], text=True)
    for name in ["table", "bounded", "ranged"]:
        corners = [each for each in lines if each.startswith(name)][:12]
        first_block = re.sub(r"( \d+){3}( \d+ \d+\n)", r" 0 0 0\2", corners[0])
        for module in narrowed(ranged, name):
            Path("mutant.ll").write_text(module)
            assert "out-of-range" in run("mutant.ll", [*corners, first_block]), "see mutant.ll"
            noticed += 1
    print(noticed, "wrong ranges noticed")


lines = [each for name in KERNELS for each in launches(name)]
check_results(lines)
print_costs()
check_traps()
check_wrong_ranges()

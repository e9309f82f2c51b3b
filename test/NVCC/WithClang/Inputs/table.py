# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""table.py TOOLKIT: each option in nvcc's help has a row, under both its names."""

import re
import subprocess
import sys

theirs = subprocess.check_output([sys.argv[1] + "/bin/nvcc", "--help"], text=True)
ours = subprocess.check_output(["subarch-nvcc", "--subarch-bounds=specialized", "--help"], text=True)


def names(text):
    return {name for pair in re.findall(r"^(--[\w-]+).*?\((-[\w-]+)\)", text, re.M) for name in pair}


assert len(names(theirs)) > 200
assert not names(theirs) - names(ours), names(theirs) - names(ours)

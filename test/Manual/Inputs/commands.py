# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""commands.py SOURCE BUILD PAGE...

Runs the `console` blocks of each page in a folder that looks like a checkout after
utils/demo. Each line that a page shows must be in the output, in order. Figures that
depend on the compiler's release are compared only for the newest.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

source, build, *pages = map(Path, sys.argv[1:])
version = subprocess.check_output(["subarch", "--version"], text=True)
# The pages show the figures of this release.
exact = "LLVM 22." in version

shutil.copytree(source / "examples", "examples")
Path("build").symlink_to(build)
Path("utils").mkdir()
# The tree is built already, and this is its test.
for script in ["utils/demo", "utils/check"]:
    Path(script).symlink_to(shutil.which("true"))
# The pages must put Subarch on PATH themselves.
path = os.pathsep.join(folder for folder in os.environ["PATH"].split(os.pathsep)
                       if not Path(folder).is_relative_to(build))


def comparable(line):
    line = " ".join(line.split())
    return line if exact else re.sub(r"\b[bu]?\d+\b", "N", line)


for page in pages:
    commands, shown = [], []
    for block in re.findall(r"^```console\n(.*?)^```", (source / page).read_text(), re.M | re.S):
        for line in block.replace("\\\n", "").splitlines():
            if line.startswith("$ "):
                commands.append(line[2:])
            else:
                shown.append(line)
    result = subprocess.run(["bash", "-ec", "\n".join(commands)], env={**os.environ, "PATH": path},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == 0, (page, result.stdout)
    printed = map(comparable, result.stdout.splitlines())
    for line in shown:
        assert comparable(line) in printed, (page, line, result.stdout)
    print(f"{page}: {len(commands)} commands")

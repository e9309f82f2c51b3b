# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""manuals.py MAN-FOLDER: each page formats cleanly, and has its program's flags."""

import re
import subprocess
import sys

for program in ["subarch", "subarch-clang", "subarch-clang++"]:
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=999n",
                           f"{sys.argv[1]}/{program}.1"], capture_output=True, text=True, check=True)
    assert not page.stderr, page.stderr
    usage = subprocess.check_output([program, "--help"], text=True).split("OVERVIEW")[0]
    words = re.findall(r"^ +(--[a-z-]+|[a-z]+)", usage, re.M)
    assert len(words) > 10 and not [word for word in words if word not in page.stdout], program

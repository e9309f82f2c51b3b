#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs $PTXAS. Kernel 'always' spills, and 'worse' does if it has a bound, except on sm_80."""

import os
import re
import subprocess
import sys

result = subprocess.run([os.environ["PTXAS"], *sys.argv[1:]], capture_output=True, text=True)
(source,) = [word for word in sys.argv if word.endswith((".s", ".ptx"))]
bounded = re.findall(r"\.entry (\w*worse\w*)[^{]*reqntid", open(source).read())
if "sm_80" in sys.argv:
    bounded = []
names = "|".join([r"\w*always\w*", *bounded])
sys.stderr.write(re.sub(rf"(properties for ({names})\n.*frame, )0", r"\g<1>8", result.stderr))
sys.exit(result.returncode)

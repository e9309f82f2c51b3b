# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""remarks.py PAGE TOOLKIT"""

import re
import subprocess
import sys
from pathlib import Path

page, toolkit = sys.argv[1:]
examples = re.findall(r"```cuda\n(.*?)// (remark: .*?)\n```", Path(page).read_text(), re.S)
for source, remark in examples:
    Path("app.cu").write_text(source)
    said = subprocess.run(
        ["subarch-clang++", "--subarch-freestanding", "--cuda-path=" + toolkit, "--target-subarchs=sm_90",
         "-O2", "-c", "app.cu", "-Rpass=subarch", "-Rpass-missed=subarch"],
        check=True, capture_output=True, text=True).stderr
    assert remark in said, said
print(len(examples), "sources")

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""pasted.py FILE: prints what each file of names resolves to, however it was saved."""

import subprocess
import sys
from pathlib import Path

for path in map(Path, sys.argv[1:]):
    text = path.read_text()
    answers = {subprocess.run(["subarch", "resolve", "--format=cmake", form], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
               for form in [text, text.rstrip(), "\ufeff" + text.replace("\n", "\r\n")]}
    print(f"{path.name}:", *answers, end="")

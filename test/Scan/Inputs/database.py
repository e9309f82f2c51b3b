# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""database.py FOLDER COMMAND -- SOURCE... [-- COMMAND -- SOURCE...]

Writes a compilation database for the current folder.
"""

import itertools
import json
import os
import sys

folder, *words = sys.argv[1:]
groups = [list(group) for is_mark, group in itertools.groupby(words, "--".__eq__) if not is_mark]
os.makedirs(folder, exist_ok=True)
with open(f"{folder}/compile_commands.json", "w") as file:
    json.dump([{"directory": os.getcwd(), "file": source,
                "arguments": [*command, "-c", source, "-o", source + ".o"]}
               for command, sources in zip(groups[::2], groups[1::2]) for source in sources], file)

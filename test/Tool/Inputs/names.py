# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks each line of names.tsv, whose first lines describe it."""

import json
import shlex
import subprocess
import sys

failed = 0
for line in open(sys.argv[1], encoding="utf-8"):
    if line.startswith("#"):
        continue
    command, expected = line.rstrip("\n").split("\t")
    result = subprocess.run(["subarch", *shlex.split(command), "--format=json"],
                            capture_output=True, text=True)
    if expected.startswith("error:"):
        good = (result.returncode == 2 and not result.stdout
                and all(word in result.stderr for word in expected.split()))
    elif result.returncode != (expected == "none"):
        good = False
    elif command.startswith("match"):
        answer = json.loads(result.stdout)
        good = [answer["verdict"], *filter(None, [answer["image"]])] == expected.split()
    else:
        targets = json.loads(result.stdout)["targets"]
        good = set(expected.split()) == {t["name"] for t in targets if t["code"]} | {
            "compute_" + t["cpu"][3:] for t in targets if t["ptx"]}
    if not good:
        print(command, "gives", result.stdout, result.stderr)
        failed += 1
sys.exit(failed)

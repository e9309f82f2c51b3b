# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import json
import re
import subprocess
import sys

tool, library = sys.argv[1:]
listing = subprocess.check_output([tool, "--list-elf", "--list-ptx", library], text=True)
theirs = sorted(re.findall(r"\.(sm_\w+)\.(cubin|ptx)$", listing, re.M))
images = json.loads(subprocess.check_output(["subarch", "inspect", "--format=json", library]))["images"]
ours = sorted((i["name"], i["kind"].replace("code", "cubin")) for i in images)
assert len(theirs) > 50 and ours == theirs, (ours, theirs)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fails if the manifest and the plugin disagree, in either direction."""

import json
import os
import re
import subprocess
import sys

manifest, plugin, release = json.load(open(sys.argv[1])), sys.argv[2], int(sys.argv[3])


def opt(*arguments):
    return subprocess.run(["opt", "-load-pass-plugin=" + plugin, "-disable-output", *arguments],
                          input="", capture_output=True, text=True)


def listed(kind, pipeline):
    found = re.search(rf"the {kind} are ([^)]*)\)", opt("-passes=" + pipeline).stderr)
    return sorted(found[1].split(", ")) if found else []


def names(items):
    return sorted(item["name"] for item in items)


assert manifest["library"] == os.path.basename(plugin)
assert release in manifest["llvm_releases"]
assert f" {manifest['version']} " in subprocess.check_output(["subarch", "--version"], text=True)

assert listed("passes", "subarch-nothing") == names(manifest["passes"])
with open("launch.json", "w") as facts:
    facts.write('{"version":1,"kernels":[]}')
with open("plan.json", "w") as plan, open("k.ll", "w"):
    plan.write('{"version":1}')
for item in manifest["passes"]:
    name = item["name"]
    if "argument" in item:
        assert opt(f"-passes={name}<{item['argument']['example']}>").returncode == 0
    assert listed("options", name + "<nothing>") == names(item["options"]), name
    spelled = [o["name"] + ("=" + o["example"] if "value" in o else "") for o in item["options"]]
    # An empty module is no device code.
    spelled = [option for option in spelled if option != "edited"]
    if spelled:
        assert opt(f"-passes={name}<{';'.join(spelled)}>").returncode == 0, name

flags = re.findall(r"--(subarch-[a-z-]+)", opt("--help-hidden").stdout)
assert sorted(flags) == manifest["command_line_options"], flags

# Each kind of pipeline has each pass once.
for pipeline in ["default<O2>", "thinlto<O2>", "lto<O2>"]:
    text = subprocess.check_output(["opt", "-load-pass-plugin=" + sys.argv[2], "-passes=" + pipeline,
                                    "-print-pipeline-passes", "-disable-output", "/dev/null"], text=True)
    expected = [point["runs"] for point in manifest["extension_points"] if pipeline[:-4] in point["pipelines"]]
    assert re.findall(r"subarch-[a-z-]+", text) == expected, text

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import os
import shlex
import subprocess

import lit.formats


def ask(flag):
    return subprocess.check_output([lit_config.params["subarch"], "config", flag], text=True).strip()


config.name = "Downstream"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.test_exec_root = lit_config.params["out"]
config.environment["PATH"] = ask("--llvm-bindir") + os.pathsep + os.environ["PATH"]
config.substitutions.append(("%subarch", shlex.quote(ask("--plugin"))))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""failures.py CASE COMMAND...: a compile that fails leaves nothing behind."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

case, *command = sys.argv[1:]
command += [str(Path(__file__).with_name("kernels.cu")), "-c", "-o", "disk/out/k.o"]


def start(*flags):
    for name in ["disk/out", "disk/tmp"]:
        shutil.rmtree(name, ignore_errors=True)
        os.makedirs(name)
    return subprocess.Popen([*command, *flags], env={**os.environ, "TMPDIR": "disk/tmp"},
                            stderr=subprocess.PIPE, text=True, start_new_session=True,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


def files():
    return sorted(str(path) for path in Path("disk").glob("*/*"))


def ptxas(script):
    """Writes half of its output, and then does as it is told."""
    Path("ptxas").write_text('#!/bin/sh\nwhile [ "$1" != --output-file ]; do shift; done\n'
                             f'echo half > "$2"\n{script}\n')
    os.chmod("ptxas", 0o755)
    return "--ptxas-path=./ptxas"


if case == "ptxas":
    for script in ["echo 'ptxas fatal: no' >&2; exit 255", "kill -KILL $$"]:
        process = start(ptxas(script))
        errors = process.communicate()[1]
        assert process.returncode and "ptxas command failed" in errors and not files(), (errors, files())
    os.mkfifo("running")
    for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
        for kill in [os.killpg, os.kill]:
            process = start(ptxas("cat running"))
            with open("running", "w"):
                kill(process.pid, number)
                assert process.wait() == -number
            # The pipe closes when the jobs, which clean up too, have all ended.
            process.stderr.read()
            assert not files(), (number, kill, files())

if case == "disk":
    os.mkdir("disk")
    pages = 0
    while True:
        pages += 1
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={4 * pages}k", "none", "disk"], check=True)
        process = start()
        errors = process.communicate()[1]
        if not process.returncode:
            break
        assert process.returncode > 0 and "error" in errors and not files(), (pages, errors, files())
        subprocess.run(["umount", "disk"], check=True)
    tight = Path("disk/out/k.o").read_bytes()
    subprocess.run(["umount", "disk"], check=True)
    assert not start().wait() and Path("disk/out/k.o").read_bytes() == tight and pages > 3

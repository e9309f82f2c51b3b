# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Interrupts a compile that is waiting for a header, as a terminal would."""

import os
import signal
import subprocess
import sys

os.mkfifo("wait.h")
for number in [signal.SIGINT, signal.SIGTERM]:
    process = subprocess.Popen([*sys.argv[1:], "-include", "wait.h", "-o", "stopped.o"],
                               env={**os.environ, "TMPDIR": "tmp"}, start_new_session=True,
                               stdout=subprocess.PIPE,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    with open("wait.h", "w"):
        os.killpg(process.pid, number)
        assert process.wait() == -number
        # The pipe closes when the jobs, which clean up too, have all ended.
        process.stdout.read()
    assert not os.path.exists("stopped.o")
    assert not os.listdir("tmp"), os.listdir("tmp")

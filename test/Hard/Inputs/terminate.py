# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Ends the driver alone while its host job parses, and lists what is left."""

import glob
import subprocess
import time
from pathlib import Path

Path("slow.hip").write_text("""
constexpr int spin() { unsigned Sum = 0; for (int I = 0; I < 200000; I++) Sum += I; return Sum & 1; }
static __global__ void k() {}
void run() { constexpr int Odd = spin(); k<<<1 + Odd, 64>>>(); }
""")
driver = subprocess.Popen(["subarch-clang++", "--subarch-freestanding", "--target-subarchs=gfx90a",
                           "-c", "slow.hip"], stderr=subprocess.PIPE)
while driver.poll() is None and not glob.glob("slow-*.tmp"):
    time.sleep(0.002)
driver.terminate()
driver.communicate(timeout=120)  # Until every job has closed the pipe.
print("left:", *sorted(glob.glob("slow*")))

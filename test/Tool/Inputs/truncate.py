# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Each file, cut short at many lengths, must give status 2 and no answer."""

import subprocess
import sys
from pathlib import Path

for name in sys.argv[1:]:
    data = Path(name).read_bytes()
    for length in [0, 3, 30, 70, *range(101, len(data) - 8, len(data) // 20), len(data) - 8]:
        Path("cut").write_bytes(data[:length])
        result = subprocess.run(["subarch", "inspect", "cut"], capture_output=True)
        assert result.returncode == 2 and not result.stdout, (name, length, result)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""browse.py CHROMIUM PAGE SCRIPT: prints what SCRIPT passes to say(), at the end of PAGE."""

import html
import re
import subprocess
import sys
from pathlib import Path

chromium, page, script = sys.argv[1:]
both = Path("browsed.html").resolve()
both.write_text(
    "<!DOCTYPE html><script>const said = [], say = (...words) => said.push(words.join(' '));"
    "onerror = message => say('error:', message)</script>"
    f"{Path(page).read_text()}<script>{Path(script).read_text()}</script><script>"
    "document.body.replaceChildren(Object.assign(document.createElement('pre'), {textContent: said.join('\\n')}))"
    "</script>")
dom = subprocess.run(
    [chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
     "--no-first-run", f"--user-data-dir={both.parent}/profile", "--dump-dom", both.as_uri()],
    check=True, capture_output=True, text=True, timeout=120).stdout
print(html.unescape(re.search(r"<pre>(.*)</pre>", dom, re.S)[1]))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""pages.py SOURCE"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


for page in [root / "README.md", *root.glob("docs/**/*.md")]:
    text = page.read_text()
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (page, path, anchor)
    for path in re.findall(r"`((?:include|lib/[A-Z]|tools|test|unittests)[\w/.-]*/[\w.-]+)`", text):
        assert (root / path).exists(), (page, path)

explained = (root / "docs/user/troubleshooting.md").read_text()
table = (root / "include/subarch/Facts/Obstacles.def").read_text()
for kind in re.findall(r"^(?:IDENTITY_)?OBSTACLE\(\s*(\w+)", table, re.M):
    assert f"`{kind}`" in explained, kind

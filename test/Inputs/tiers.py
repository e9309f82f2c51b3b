# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Chooses tests by how long they take; docs/dev/development.md lists the tiers."""

import re
from pathlib import Path

import lit.formats

TIERS = ["quick", "release", "all"]


def tier_of(path):
    """The first tier that has the test."""
    stated = re.search(r"^(?://|;)? ?TIER: (\w+)$", Path(path).read_text(errors="replace"), re.M)
    return TIERS.index(stated[1]) if stated else 0


class TieredTest(lit.formats.ShTest):
    def __init__(self, tier):
        super().__init__()
        self.tier = TIERS.index(tier)

    def getTestsInDirectory(self, *arguments):
        return (test for test in super().getTestsInDirectory(*arguments)
                if tier_of(test.getSourcePath()) <= self.tier)

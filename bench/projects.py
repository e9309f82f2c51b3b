# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The sources that the benchmark builds."""

import json
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

GPU_SUFFIXES = (".cu", ".hip")
HOST_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")


@dataclass
class Source:
    path: Path
    folder: Path
    is_gpu: bool
    flags: list[str] = field(default_factory=list)


@dataclass
class Project:
    """Each of its sources that has a main() becomes a program."""

    name: str
    sources: list[Source]


def from_path(path: Path) -> Project:
    """One source, or those in a folder."""
    path = path.resolve(strict=True)
    return Project(path.stem, [Source(file, file.parent, file.suffix in GPU_SUFFIXES)
                               for file in (sorted(path.iterdir()) if path.is_dir() else [path])
                               if file.suffix in GPU_SUFFIXES + HOST_SUFFIXES])


def from_database(path: Path) -> Project:
    """Keeps the flags that every compiler needs: includes, macros and dialect."""
    sources = {}
    for entry in json.loads(path.read_text(encoding="utf-8-sig")):
        words = entry.get("arguments") or shlex.split(entry["command"])
        is_gpu = entry["file"].endswith(GPU_SUFFIXES) or bool({"cuda", "hip", "cu"} & set(words))
        if not is_gpu and not entry["file"].endswith(HOST_SUFFIXES):
            continue
        flags = []
        for word, following in zip(words, [*words[1:], ""]):
            if word in ["-I", "-D", "-U", "-isystem", "-include"]:
                flags += [word, following]
            elif re.match(r"-([IDU]|std=|isystem=)", word):
                flags += word.split("=", 1) if word.startswith("-isystem") else [word]
        folder = path.resolve().parent / entry["directory"]
        sources[folder / entry["file"]] = Source(folder / entry["file"], folder, is_gpu, flags)
    return Project("program", list(sources.values()))

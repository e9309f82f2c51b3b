# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Links programs with the timer, into a folder that needs only Python and a GPU's driver."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAX_BYTES = 64 << 20
# Every machine has its own of these, and the driver brings the rest.
NOT_COPIED = re.compile(r"(ld-linux|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|cuda|amdhip64)[.-])")


@dataclass
class Packer:
    out: Path
    scratch: Path
    llvm: Path
    driver: list[str]  # With the target and the user's flags.
    libraries: list[str]
    is_hip: bool

    def __post_init__(self) -> None:
        self.timer = self.scratch / "timer.o"
        subprocess.run([self.llvm / "clang++", "-std=c++17", "-O2", "-fPIC", "-c", HERE / "timer.cpp",
                        *["-DTIMES_HIP"] * self.is_hip, "-o", self.timer], check=True)
        self.wraps = [f"-Wl,--wrap={name}" for name in re.findall(r" T __wrap_(\w+)", self.symbols(self.timer))]

    def symbols(self, file: Path) -> str:
        return subprocess.check_output([self.llvm / "llvm-nm", file], text=True)

    def link(self, inputs: list[str], program: Path) -> bool:
        program.parent.mkdir(parents=True, exist_ok=True)
        result = subprocess.run([*self.driver, *inputs, *self.libraries, "-s", "-o", program],
                                capture_output=True, text=True, errors="replace")
        if result.returncode:
            print(f"  cannot link {program}: {result.stderr.strip()}", file=sys.stderr)
        return not result.returncode

    def add(self, project: str, objects: dict[str, list[Path]], facts: dict[str, object]) -> bool:
        """Takes the same objects for each level. Returns whether all were linked."""
        mains = [index for index, file in enumerate(objects["stock"]) if " T main\n" in self.symbols(file)]
        if not mains:
            print(f"  {project} has no main(), so it is not timed", file=sys.stderr)
        for index in mains:
            name = project if len(mains) == 1 else f"{project}-{objects['stock'][index].stem}"
            folder = self.out / "programs" / name
            shutil.rmtree(folder, ignore_errors=True)
            for level, files in objects.items():
                archive = self.scratch / "rest.a"
                archive.unlink(missing_ok=True)
                subprocess.run([self.llvm / "llvm-ar", "qcs", archive,
                                *(file for at, file in enumerate(files) if at not in mains)], check=True)
                own = ["--subarch-profile-generate"] if level == "record" else [str(self.timer), *self.wraps]
                if not self.link([str(files[index]), str(archive), *own], folder / level):
                    shutil.rmtree(folder)
                    return False
                self.copy_libraries(folder / level)
            (folder / "program.json").write_text(json.dumps({"levels": list(objects), **facts}, indent=1))
        return True

    def copy_libraries(self, program: Path) -> None:
        (self.out / "lib").mkdir(exist_ok=True)
        # Those that they need in turn are the driver's or the system's.
        needed = subprocess.check_output([self.llvm / "llvm-readelf", "--needed-libs", program], text=True).split()
        for name, path in re.findall(r"(\S+) => (/.*) \(", subprocess.check_output(["ldd", program], text=True)):
            if name in needed and not NOT_COPIED.match(name):
                shutil.copyfile(path, self.out / "lib" / name)

    def finish(self) -> bool:
        """Returns whether the folder is whole, and small enough."""
        if not self.link([str(HERE / "probe.cu"), f"--subarch-facts={HERE / 'probe.json'}",
                          "--subarch-bounds=declared"], self.out / "probe"):
            return False
        shutil.copy(HERE / "run_gpu.py", self.out)
        size = sum(path.stat().st_size for path in self.out.rglob("*") if path.is_file())
        if size >= MAX_BYTES:
            print(f"{self.out} has {size >> 20} MiB, and should have under {MAX_BYTES >> 20}; "
                  "take fewer programs, --levels or libraries", file=sys.stderr)
        return size < MAX_BYTES

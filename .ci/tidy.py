#!/usr/bin/env python3
"""Runs clang-tidy on the C++ of a configured and built tree.

Most of clang-tidy's time goes to library headers, so a whole folder's files are checked as
one translation unit. A clean result is remembered by a hash of everything that went into it.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "wayline-tidy"
OUR_FILES = f"^{re.escape(str(ROOT))}/(server|client|viewer|maps|tests)/"


@dataclass
class Unit:
    name: str
    # Both are sets that keep their order.
    flags: dict[str, None] = field(default_factory=dict)
    sources: dict[str, None] = field(default_factory=dict)


def clang_flags(command: str) -> list[str]:
    """The include paths and definitions of a compile command."""
    flags = ["-std=c++20"]
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            flags.append(word + next(words))
        elif word.startswith(("-I", "-D")):
            flags.append(word)
    return flags


def unit_name(source: str, target: str) -> str:
    """Benchmarks stay apart, since each has flags and helpers of its own."""
    top, below = Path(source).relative_to(ROOT).parts[:2]
    if top != "tests":
        return top
    return target if below == "benchmarks" else f"{below}-tests"


def our_sources(compiled: Path) -> list[str]:
    """The project's files behind one compile command; CMake's unity files include several."""
    sources = [str(compiled)]
    if compiled.parent.name == "Unity":
        sources = re.findall(r'^#include "(.+)"$', compiled.read_text(), re.MULTILINE)
    return [source for source in sources if re.match(OUR_FILES, source)]


def read_units(build: Path) -> list[Unit]:
    """The largest first, so that the last to finish is a short one."""
    units: dict[str, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        target = re.findall(r" -o \S*CMakeFiles/([^/]+)\.dir/", entry["command"])[0]
        for source in our_sources(Path(entry["file"])):
            name = unit_name(source, target)
            unit = units.setdefault(name, Unit(name))
            unit.flags |= dict.fromkeys(clang_flags(entry["command"]))
            unit.sources[source] = None
    return sorted(units.values(), key=lambda unit: -len(unit.sources))


def text_of(unit: Unit) -> str:
    """A unit may hold several programs, so each `main` gets a name of its own."""
    wrapped = '#define main main_{}\n#include "{}"\n#undef main\n'
    return "".join(wrapped.format(number, path) for number, path in enumerate(unit.sources))


def fingerprint(unit: Path, flags: list[str]) -> str:
    listing = subprocess.run(["clang++", "-M", *flags, str(unit)], capture_output=True, text=True)
    digest = hashlib.sha256(CONFIG.read_bytes() + str(listing.returncode).encode())
    digest.update(" ".join(flags).replace(str(ROOT), "").encode())
    for name in shlex.split(listing.stdout.replace("\\\n", " "))[2:]:
        digest.update(Path(name).read_bytes())
    return digest.hexdigest()


def check(unit: Unit, build: Path) -> bool:
    file = build / "tidy" / f"{unit.name}.cc"
    file.parent.mkdir(exist_ok=True)
    file.write_text(text_of(unit))
    stamp = CACHE / fingerprint(file, list(unit.flags))
    if stamp.exists():
        return True
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", f"--header-filter={OUR_FILES}"]
    done = subprocess.run([*command, str(file), "--", *unit.flags], capture_output=True, text=True)
    if done.returncode != 0:
        print(f"{unit.name}:\n{done.stdout or done.stderr}", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="*", help="such as server or unit-tests; all by default")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    units = read_units(build)
    if not units:
        parser.error(f"{build} compiles none of the project's files")
    if unknown := set(arguments.units) - {unit.name for unit in units}:
        parser.error(f"no such units: {', '.join(sorted(unknown))}")
    chosen = [unit for unit in units if unit.name in arguments.units or not arguments.units]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = sum(pool.map(lambda unit: check(unit, build), chosen))
    print(f"clang-tidy: {clean} of {len(chosen)} units are clean")
    return 0 if clean == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs clang-tidy on the C++ of a configured and built tree.

Most of clang-tidy's time goes to library headers, so a target's files are checked as one
translation unit. A clean result is remembered by a hash of everything that went into it.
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
class Target:
    name: str
    flags: list[str]
    sources: list[str] = field(default_factory=list)


def clang_flags(command: str) -> list[str]:
    """The include paths and definitions of a compile command."""
    flags = ["-std=c++20"]
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith(("-I", "-D")):
            flags.append(word)
    return flags


def our_sources(compiled: Path) -> list[str]:
    """The project's files behind one compile command; CMake's unity files include several."""
    sources = [str(compiled)]
    if compiled.parent.name == "Unity":
        sources = re.findall(r'^#include "(.+)"$', compiled.read_text(), re.MULTILINE)
    return [source for source in sources if re.match(OUR_FILES, source)]


def read_targets(build: Path) -> list[Target]:
    targets: dict[str, Target] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        owner = re.search(r" -o \S*CMakeFiles/([^/]+)\.dir/", entry["command"])
        if owner and (sources := our_sources(Path(entry["file"]))):
            target = targets.setdefault(owner[1], Target(owner[1], clang_flags(entry["command"])))
            target.sources += sources
    return list(targets.values())


def fingerprint(unit: Path, flags: list[str]) -> str:
    listing = subprocess.run(["clang++", "-M", *flags, str(unit)], capture_output=True, text=True)
    digest = hashlib.sha256(CONFIG.read_bytes() + str(listing.returncode).encode())
    digest.update(" ".join(flags).replace(str(ROOT), "").encode())
    for name in shlex.split(listing.stdout.replace("\\\n", " "))[2:]:
        digest.update(Path(name).read_bytes())
    return digest.hexdigest()


def check(target: Target, build: Path) -> bool:
    unit = build / "tidy" / f"{target.name}.cc"
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{source}"\n' for source in target.sources))
    stamp = CACHE / fingerprint(unit, target.flags)
    if stamp.exists():
        return True
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", f"--header-filter={OUR_FILES}"]
    done = subprocess.run([*command, str(unit), "--", *target.flags], capture_output=True, text=True)
    if done.returncode != 0:
        print(f"{target.name}:\n{done.stdout or done.stderr}", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="CMake targets; all by default")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    targets = read_targets(build)
    if not targets:
        parser.error(f"{build} compiles none of the project's files")
    if unknown := set(arguments.targets) - {target.name for target in targets}:
        parser.error(f"no such targets: {', '.join(sorted(unknown))}")
    chosen = [t for t in targets if t.name in arguments.targets or not arguments.targets]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = sum(pool.map(lambda target: check(target, build), chosen))
    print(f"clang-tidy: {clean} of {len(chosen)} targets are clean")
    return 0 if clean == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())

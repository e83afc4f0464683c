#!/usr/bin/env python3
"""Holds the manual to the product: its links lead somewhere, and its examples run.

A page's blocks in one language run together, as one file in a new folder below the current one.
They find their server in WAYLINE_SERVER. A block marked `text` is never run.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SUFFIXES = {"sh": "sh", "python": "py", "js": "mjs"}


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{page.name}: {link} leads nowhere"


def failed_examples(page: Path, language: str, command: list[str]) -> Iterator[str]:
    code = "".join(text for tag, text in BLOCK.findall(page.read_text()) if tag == language)
    if not code:
        return
    with tempfile.TemporaryDirectory(dir=".") as folder:
        script = f"example.{SUFFIXES[language]}"
        Path(folder, script).write_text(code)
        done = subprocess.run([*command, script], cwd=folder, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        yield f"{page.name}: its {language} examples fail:\n{done.stderr[-2000:]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=SUFFIXES)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what runs a file of that language")
    arguments = parser.parse_args()
    if not arguments.command:
        parser.error("name the command that runs the examples")
    faults = [fault for page in PAGES for fault in broken_links(page)]
    for page in PAGES:
        faults += failed_examples(page, arguments.language, arguments.command)
    print("\n".join(faults) or f"the manual's links hold, and its {arguments.language} examples run")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

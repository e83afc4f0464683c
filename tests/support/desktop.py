"""A private X display, and a Wayline server, for tests and measurements of the viewer."""

from __future__ import annotations

import os
import struct
import subprocess
import time
from pathlib import Path
from typing import Callable, TypeVar

Box = tuple[int, int, int, int]  # Left, top, right, bottom.
Color = tuple[int, int, int]
T = TypeVar("T")

PATIENCE_SECONDS = 120


def wait_for(what: str, condition: Callable[[], T]) -> T:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return value


def stop(process: subprocess.Popen) -> None:
    process.kill()
    process.communicate()


class Server:
    """A wayline-server on a free loopback port, with its store in `folder`."""

    def __init__(self, programs: Path, folder: Path, *flags: str) -> None:
        self.programs = programs
        self.flags = ["--data", str(folder / "data"), *flags]
        self.address = "127.0.0.1:0"
        self.start()

    def start(self) -> None:
        """After a stop, it comes back on the same port."""
        command = [self.programs / "wayline-server", "--listen", self.address, *self.flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        line = self.process.stdout.readline()
        assert line.startswith("listening on "), "the server did not start"
        self.address = line.split()[-1]

    def stop(self) -> None:
        if self.process.returncode is None:
            stop(self.process)

    def run(self, *arguments: str | Path, program: str = "wayline") -> str:
        command = [self.programs / program, *arguments, "--server", self.address,
                   "--connect-timeout", str(PATIENCE_SECONDS)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Picture:
    """The screen at one moment, from Xvfb's file in XWD format."""

    def __init__(self, xwd: bytes) -> None:
        header = struct.unpack_from(">25I", xwd)
        self.height, self.row_bytes = header[5], header[12]
        self.pixels = xwd[header[0] + 12 * header[19]:]

    def at(self, x: int, y: int) -> Color:
        blue, green, red = struct.unpack_from("3B", self.pixels, y * self.row_bytes + 4 * x)
        return red, green, blue

    def bounds(self, color: Color, run: int, within: Box) -> Box | None:
        """Of all that is `color` for `run` pixels in a row."""
        left, top, right, bottom = within
        pixels = bytearray(self.pixels[: self.height * self.row_bytes])
        del pixels[3::4]
        width = self.row_bytes // 4
        wanted = bytes(reversed(color)) * run
        rows = [(y, pixels[3 * (y * width + left): 3 * (y * width + right)])
                for y in range(top, bottom)]
        hits = [(left + row.find(wanted) // 3, y, left + row.rfind(wanted) // 3 + run)
                for y, row in rows if wanted in row]
        if not hits:
            return None
        return min(h[0] for h in hits), hits[0][1], max(h[2] for h in hits), hits[-1][1] + 1


class Desktop:
    """Xvfb on a free display, drawn by software and driven by xdotool."""

    def __init__(self, folder: Path, width: int, height: int) -> None:
        self.screen_file = folder / "Xvfb_screen0"
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-fbdir", folder,
             "-nocursor", "-noreset", "-nolisten", "tcp"],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        display = self.process.stdout.readline().strip()
        assert display, f"Xvfb did not start: {self.process.stderr.read()}"
        self.environment = {**os.environ, "DISPLAY": f":{display}", "LIBGL_ALWAYS_SOFTWARE": "1"}

    def stop(self) -> None:
        self.process.terminate()  # It has a socket to remove.
        self.process.communicate()

    def picture(self) -> Picture:
        return Picture(self.screen_file.read_bytes())

    def do(self, *arguments: str | int) -> None:
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=True)

    def has_window(self, title: str) -> bool:
        command = ["xdotool", "search", "--name", title]
        return subprocess.run(command, env=self.environment, capture_output=True).returncode == 0

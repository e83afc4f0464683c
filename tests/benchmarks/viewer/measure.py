"""Measures the viewer's frame rate under load, and what watching costs the server.

From the root of a checkout built with -DWAYLINE_TESTS=ON:
    python3 -m tests.benchmarks.viewer.measure
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.desktop import Desktop, Server, stop, wait_for


def cpu_seconds(process: subprocess.Popen) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def bench_command(server: Server, seconds: float) -> list[str | Path]:
    return [server.programs / "wayline-bench", "m", "--seconds", str(seconds), "--json",
            "--timeout", "30", "--server", server.address]


def start_driver(server: Server, seconds: float, *flags: str, **options) -> subprocess.Popen:
    command = [server.programs.parent / "benchmarks" / "viewer_driver", "m", *flags,
               "--seconds", str(seconds), "--server", server.address]
    driver = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
    assert driver.stdout.readline() == "ready\n", "viewer_driver did not start"
    return driver


def index_state(server: Server) -> str:
    return json.loads(server.run("map", "info", "m", "--json"))["index"]


def run_bench(server: Server, seconds: float) -> tuple[float, float]:
    """Paths a second, and paths a second of the server's CPU time."""
    before = cpu_seconds(server.process)
    bench = subprocess.run(bench_command(server, seconds), capture_output=True, text=True)
    assert bench.returncode == 0, bench.stderr
    report = json.loads(bench.stdout)
    return report["paths_per_second"], report["answered"] / (cpu_seconds(server.process) - before)


def run_watched_bench(server: Server, seconds: float) -> tuple[float, float]:
    driver = start_driver(server, seconds + 120, "--headless")
    try:
        rates = run_bench(server, seconds)
        assert driver.stdout.readline() == "watching\n", "nothing was watched"
        return rates
    finally:
        stop(driver)


def measure_watching(server: Server, seconds: float, rounds: int) -> None:
    ratios = []
    for number in range(rounds):
        order = (run_bench, run_watched_bench)[::-1 if number % 2 else 1]  # Against drift.
        rates = {run: run(server, seconds) for run in order}
        alone, watched = rates[run_bench], rates[run_watched_bench]
        ratios.append([with_it / without for with_it, without in zip(watched, alone)])
    print(f"Unwatched, in the last round: {alone[0]:,.0f} paths a second")
    for name, values in zip(("a second", "a second of server CPU"), zip(*ratios)):
        print(f"Paths {name}, watched over unwatched: median {statistics.median(values):.3f}, "
              f"from {min(values):.3f} to {max(values):.3f} in {rounds} rounds")


def measure_frames(server: Server, desktop: Desktop, seconds: float) -> None:
    with ExitStack() as stack:
        bench = subprocess.Popen(bench_command(server, seconds + 120), stdout=subprocess.PIPE,
                                 stderr=subprocess.DEVNULL)
        stack.callback(stop, bench)
        driver = start_driver(server, seconds, env=desktop.environment)
        before = cpu_seconds(driver), cpu_seconds(desktop.process)
        report = json.loads(driver.stdout.readline())
        used = cpu_seconds(driver) + cpu_seconds(desktop.process) - sum(before)
        driver.communicate()
    assert report["watched"] > 0, "wayline-bench sent nothing"
    print(f"Frames a second: {report['fps']:.1f}; 99% of frames within {report['p99_ms']:.0f} ms; "
          f"{1000 * used / (report['fps'] * seconds):.1f} ms of CPU a frame, Xvfb included")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--side", type=int, default=1024, help="of the generated map")
    parser.add_argument("--seconds", type=float, default=2, help="of each run of wayline-bench")
    parser.add_argument("--rounds", type=int, default=10, help="0 measures the frame rate alone")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = Server(arguments.build.resolve() / "bin", folder)
        stack.callback(server.stop)
        server.run("map", "generate", "dungeon", "--size", str(arguments.side), "--put", "m")
        wait_for("the index", lambda: index_state(server) in ("ready", "over_budget"))
        print(f"A dungeon of {arguments.side} cells a side; index {index_state(server)}")
        if arguments.rounds > 0:
            measure_watching(server, arguments.seconds, arguments.rounds)
        desktop = Desktop(folder, 1280, 800)
        stack.callback(desktop.stop)
        measure_frames(server, desktop, 6 * arguments.seconds)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Plays the table of cases.py through one client: run.py [--only WORDS] DRIVER...

A driver reads a call from each line of its input, as a JSON list of the name and the arguments, and writes
what its client gives as a line of JSON. A failure is {"error": {"reason": ...}}. Messages are in protobuf's
JSON, with their kind under "$" if they are arguments. Most calls are named after the Python client's. These
are the others:

  connect ENVIRONMENT FEATURES         a new client, with its options from those variables
  put_grid NAME FLOORS TERRAINS LAYOUT from rows of text; LAYOUT is merged into the one that they give
  put_mesh NAME POLYGONS
  submit GROUP QUERIES TIMEOUT_MS      each query is a helper, its arguments, and a Query to merge in
  take                                 the results of the last batch; `ask` is these two
  edit REQUEST CHANGES                 each change is a helper and its arguments
  field MAP GOALS POSITIONS            the costs, and the next cell from each position
  export_and_put MAP NEW_NAME
  follow MAP                           starts a live copy
  copy_at VERSION                      waits for it to reach that version, and describes it

Lists of maps, obstacles, links and seekers give their names. Stage has the calls that no driver sees.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from cases import CASES
from stage import Stage, write_credentials
from steps import ANY, Json, Step, connect

STEP_SECONDS = 30


class Driver:
    def __init__(self, command: list[str], folder: Path) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("WAYLINE_")}
        environment["GRPC_VERBOSITY"] = "NONE"
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def call(self, *call: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        watchdog = threading.Timer(STEP_SECONDS, self.process.kill)
        watchdog.start()
        print(json.dumps(call), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        watchdog.cancel()
        if not line:
            sys.exit(f"the driver died or hung at {call!r:.300}")
        return json.loads(line)


def agrees(expected: Json, actual: Json) -> bool:
    if expected is ANY:
        return not (isinstance(actual, dict) and "error" in actual)
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(agrees(expected[key], actual.get(key)) for key in expected)
    if isinstance(expected, list):
        as_long = isinstance(actual, list) and len(expected) == len(actual)
        return as_long and all(map(agrees, expected, actual))
    if type(expected) in (int, float):  # Protobuf's JSON has strings for 64 bits and for infinity.
        return actual is not None and math.isclose(expected, float(actual), abs_tol=1e-6)
    return bool(expected == actual)


def perform(call: list[Json], driver: Driver, stage: Stage) -> Json:
    name, *arguments = call
    if hasattr(stage, name):
        return getattr(stage, name)(*arguments)
    if name == "ask":
        driver.call("submit", *arguments, 0)
        return driver.call("take")
    if name == "connect":
        unset = {f"WAYLINE_{variable}": "" for variable in ("TOKEN", "ROUTE", "TLS")}
        unset |= {f"WAYLINE_TLS_{variable}": "" for variable in ("CA", "CERT", "KEY", "SERVER_NAME")}
        arguments[0] = unset | {"WAYLINE_SERVER": stage.address} | arguments[0]
    return driver.call(name, *arguments)


def first_fault(steps: list[Step], driver: Driver, folder: Path) -> str | None:
    with Stage(folder) as stage:
        for call, expected in [connect(), *steps]:
            actual = perform(call, driver, stage)
            if not agrees(expected, actual):
                if call[0] == "ask":
                    each_query = zip(call[2], expected, actual)
                    call, expected, actual = next(one for one in each_query if not agrees(*one[1:]))
                return f"  {call!r:.400}\n  expected {expected}\n  but got  {actual!r:.1000}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", metavar="WORDS", help="the cases whose names have them")
    parser.add_argument("driver", nargs=argparse.REMAINDER, help="its command, with absolute paths")
    options = parser.parse_args()
    cases = {name: steps for name, steps in CASES.items() if options.only in name}
    if not cases or not options.driver:
        parser.error("it needs a driver, and at least one case")
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        write_credentials(Path(folder))
        driver = Driver(options.driver, Path(folder))
        for name, steps in cases.items():
            if fault := first_fault(steps, driver, Path(folder)):
                print(f"FAILED: {name}\n{fault}")
                failed += 1
        driver.process.communicate(timeout=STEP_SECONDS)
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    return 1 if failed else driver.process.returncode


if __name__ == "__main__":
    sys.exit(main())

"""Generates the package wayline.v1 from the repository's proto files, then builds as usual."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"
GENERATED = HERE / "wayline" / "v1"


def generators() -> list[list[str]]:
    """In order of preference. Debian's grpc_tools is too old to write type stubs, so one may fail."""
    found = [[sys.executable, "-m", "grpc_tools.protoc"]] if importlib.util.find_spec("grpc_tools") else []
    return found + [["protoc"]] if shutil.which("protoc") else found


def generate() -> None:
    sources = sorted(str(source) for source in PROTO.glob("wayline/v1/*.proto"))
    if not sources:
        if not GENERATED.is_dir():  # A source distribution has it already.
            sys.exit(f"there are no proto files in {PROTO}; build from a whole checkout of Wayline")
        return
    faults = ""
    for generator in generators():
        shutil.rmtree(GENERATED, ignore_errors=True)
        command = [*generator, f"-I{PROTO}", f"--python_out={HERE}", f"--pyi_out={HERE}", *sources]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0:
            (GENERATED / "__init__.py").touch()
            return
        faults += f"\n{generator[-1]}: {done.stderr.strip()}"
    sys.exit(f"building wayline needs grpcio-tools 1.51 or later, or protoc 3.20 or later{faults}")


def oldest_protobuf() -> str:
    """Generated code refuses a runtime that is older than its generator."""
    stated = re.search(r"Protobuf Python Version: (\S+)", (GENERATED / "common_pb2.py").read_text())
    return stated[1] if stated else "3.20"


generate()
setup(install_requires=["grpcio>=1.51", f"protobuf>={oldest_protobuf()}"])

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


def protoc() -> list[str]:
    if importlib.util.find_spec("grpc_tools"):
        return [sys.executable, "-m", "grpc_tools.protoc"]
    if shutil.which("protoc"):
        return ["protoc"]
    sys.exit("building wayline needs the Python package grpcio-tools, or protoc on the PATH")


def generate() -> None:
    sources = sorted(str(source) for source in PROTO.glob("wayline/v1/*.proto"))
    if sources:
        shutil.rmtree(GENERATED, ignore_errors=True)
        outputs = [f"--python_out={HERE}", f"--pyi_out={HERE}"]
        subprocess.run([*protoc(), f"-I{PROTO}", *outputs, *sources], check=True)
        (GENERATED / "__init__.py").touch()
    elif not GENERATED.is_dir():  # A source distribution has it already.
        sys.exit(f"there are no proto files in {PROTO}; build from a whole checkout of Wayline")


def oldest_protobuf() -> str:
    """Generated code refuses a runtime that is older than its generator."""
    stated = re.search(r"Protobuf Python Version: (\S+)", (GENERATED / "common_pb2.py").read_text())
    return stated[1] if stated else "3.20"


generate()
setup(install_requires=["grpcio>=1.51", f"protobuf>={oldest_protobuf()}"])

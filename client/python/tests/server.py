"""A real wayline-server for a test, from $WAYLINE_BIN or else the PATH."""

import os
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import wayline


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start_server(self, *flags: str, listen: str = "127.0.0.1:0") -> None:
        """Sets `server` and `address`. The store outlives a restart."""
        program = os.path.join(os.environ.get("WAYLINE_BIN", ""), "wayline-server")
        command = [program, "--listen", listen, "--data", str(self.folder / "store"), "--log-level", "error"]
        self.server = subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)
        assert self.server.stdout
        self.address = self.server.stdout.readline().split()[-1]

    def connect(self, options: wayline.Options = wayline.Options()) -> wayline.Client:
        client = wayline.Client(replace(options, address=self.address))
        self.addCleanup(client.close)
        return client

    def make_certificate(self, name: str) -> tuple[str, str]:
        """The files of a self-signed certificate for NAME.test and of its key."""
        certificate, key = str(self.folder / f"{name}.pem"), str(self.folder / f"{name}.key")
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split()
        subject = ["-subj", f"/CN={name}.test", "-addext", f"subjectAltName=DNS:{name}.test"]
        files = ["-out", certificate, "-keyout", key]
        subprocess.run([*request, *subject, *files], check=True, capture_output=True)
        return certificate, key

"""A real wayline-server for a test, from $WAYLINE_BIN or else the PATH."""

import os
import signal
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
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

    def freeze_server(self) -> None:
        """Waits until it has stopped, since its threads may answer for a while after the signal."""
        self.server.send_signal(signal.SIGSTOP)
        os.waitpid(self.server.pid, os.WUNTRACED)

    def connect(self, options: wayline.Options = wayline.Options()) -> wayline.Client:
        client = wayline.Client(replace(options, address=self.address))
        self.addCleanup(client.close)
        return client

    @contextmanager
    def assert_fails(self, reason: str) -> Iterator[None]:
        with self.assertRaises(wayline.WaylineError) as caught:
            yield
        self.assertEqual(caught.exception.reason, reason)

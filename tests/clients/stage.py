"""What a case plays against: a real server, and a proxy before it that can lose replies."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc

# For a client to notice that the server has gone, or to start waiting for it.
_MOMENT_SECONDS = 0.2


def write_credentials(folder: Path) -> None:
    """The tokens, and self-signed certificates for a name and for the loopback address."""
    (folder / "tokens").write_text("read reader-0123456789\nwrite writer-0123456789\n")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split()
    for file, name in (("named", "DNS:server.test"), ("local", "IP:127.0.0.1")):
        subject = ["-subj", f"/CN={file}", "-addext", f"subjectAltName={name}"]
        files = ["-out", f"{file}.pem", "-keyout", f"{file}.key"]
        subprocess.run([*request, *subject, *files], cwd=folder, check=True, capture_output=True)


class Stage:
    """Each public method is a call that a case may make. The server is `wayline-server` on the PATH."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._store = tempfile.mkdtemp(dir=folder)
        self._listen = "127.0.0.1:0"
        self._server: subprocess.Popen[str] | None = None
        self._proxy: grpc.Server | None = None
        self._losses: dict[str, grpc.StatusCode] = {}
        self.restart_server()
        self.address = self._listen

    def __enter__(self) -> "Stage":
        return self

    def __exit__(self, *exception: object) -> None:
        self._end_server()
        if self._proxy:
            self._proxy.stop(0).wait()

    def restart_server(self, *flags: str) -> None:
        """On the same address and store."""
        self._end_server()
        program = os.path.join(os.environ.get("WAYLINE_BIN", ""), "wayline-server")
        command = [program, "--listen", self._listen, "--data", self._store, "--log-level", "error", *flags]
        quiet = {**os.environ, "GRPC_VERBOSITY": "NONE"}  # It would log each failed handshake.
        self._server = subprocess.Popen(
            command, cwd=self._folder, env=quiet, stdout=subprocess.PIPE, text=True
        )
        assert self._server.stdout
        self._listen = self._server.stdout.readline().split()[-1]

    def restart_server_soon(self) -> None:
        threading.Timer(_MOMENT_SECONDS, self.restart_server).start()

    def kill_server(self) -> None:
        self._end_server()
        time.sleep(_MOMENT_SECONDS)

    def freeze_server(self) -> None:
        assert self._server
        self._server.send_signal(signal.SIGSTOP)
        os.waitpid(self._server.pid, os.WUNTRACED)  # Until then its threads may still answer.

    def use_proxy(self) -> None:
        """For the connections that are made from now on."""
        self._proxy = grpc.server(ThreadPoolExecutor(16), [_Forwarder(self._listen, self._losses)])
        self.address = f"127.0.0.1:{self._proxy.add_insecure_port('127.0.0.1:0')}"
        self._proxy.start()

    def lose_next_reply(self, method: str, code: str) -> None:
        """The server does the work, but the call ends with this status, in words that gRPC never uses."""
        assert not self._losses, f"no reply was lost of {self._losses}"
        self._losses[method] = grpc.StatusCode[code]

    def _end_server(self) -> None:
        if self._server:
            self._server.kill()
            self._server.communicate()
            self._server = None


class _Forwarder:
    def __init__(self, address: str, losses: dict[str, grpc.StatusCode]) -> None:
        self._channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        self._losses = losses

    def service(self, details: Any) -> Any:
        def forward(requests: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
            call = self._channel.stream_stream(details.method)(_until_cut(requests))
            context.add_callback(call.cancel)
            try:
                for reply in call:
                    if code := self._losses.pop(details.method.rpartition("/")[2], None):
                        context.abort(code, "the ferry sank")
                    yield reply
            except grpc.RpcError as failure:
                context.abort(failure.code(), failure.details())

        return grpc.stream_stream_rpc_method_handler(forward)


def _until_cut(requests: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from requests
    except grpc.RpcError:
        return

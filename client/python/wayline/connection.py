"""Calls to the server: one attempt, and attempts until the server is back."""

from __future__ import annotations

import contextlib
import math
import random
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import Literal

import grpc

from .errors import CLOSED, WaylineError, error_of_call, unavailable
from .options import Options, metadata_of
from .scope import Scope

State = Literal["connecting", "connected", "disconnected"]

# Ends the calls that are made in this context. It is how a cancelled asyncio task reaches its call.
CALLER: ContextVar[Scope] = ContextVar("caller", default=Scope())

_HEALTH_CHECK = "/grpc.health.v1.Health/Check"
_RECONNECT_SECONDS = 0.2


def backoff() -> Iterator[float]:
    """Pauses that double up to a cap, with jitter so that clients do not all return at once."""
    seconds = 0.01
    while True:
        yield seconds * random.uniform(0.5, 1)
        seconds = min(2 * seconds, 0.25)


class Connection:
    """A channel, as one routing key uses it. Messages are encoded, and failures are WaylineError."""

    def __init__(self, channel: grpc.Channel, options: Options, scope: Scope) -> None:
        self.channel = channel
        self.options = options
        self.scope = scope
        self.state: State = "connecting"

    def attempt(
        self, method: str, requests: bytes | Iterable[bytes], scope: Scope, timeout: float | None = None
    ) -> Generator[bytes, None, None]:
        """The responses to one call. With no timeout it is a lasting one."""
        try:
            if self.state == "disconnected":
                self._let_reconnect()
            if isinstance(requests, bytes):
                call = self.channel.unary_stream(method)(requests, timeout, metadata_of(self.options))
            else:
                call = self.channel.stream_stream(method)(iter(requests), timeout, metadata_of(self.options))
            try:
                with scope.on_cancel(call.cancel):
                    for response in call:
                        self.state = "connected"
                        yield response
            finally:
                call.cancel()
        except (grpc.RpcError, ValueError) as failure:  # A closed channel raises the latter.
            if scope.cancelled:
                raise WaylineError(CLOSED) from None
            if isinstance(failure, ValueError):
                raise
            error = error_of_call(failure, self.options.address, lasting=timeout is None)
            if error.reason != "deadline":
                self.state = "disconnected" if error.reason == "unavailable" else "connected"
            raise WaylineError(error) from None

    def probe(self, scope: Scope, timeout: float) -> None:
        """Fails if the server is away, also behind a proxy. What cannot be sent twice waits for this."""
        try:
            list(self.attempt(_HEALTH_CHECK, b"", scope, timeout))
        except WaylineError as error:
            if error.reason in ("unavailable", "cancelled", "deadline"):
                raise

    def exchange(self, method: str, requests: Sequence[bytes], *, repeatable: bool) -> list[bytes]:
        """Waits for a server that is away. A call that may have reached it is resent if `repeatable`."""
        scope = Scope(self.scope, CALLER.get())
        deadline = time.monotonic() + self.options.call_timeout_seconds
        give_up = math.inf
        pauses = backoff()
        while True:
            sent = False
            try:
                if not repeatable:
                    self.probe(scope, deadline - time.monotonic())
                sent = True
                messages: bytes | Sequence[bytes] = requests[0] if len(requests) == 1 else requests
                return list(self.attempt(method, messages, scope, deadline - time.monotonic()))
            except WaylineError as error:
                if error.reason not in ("unavailable", "internal"):
                    raise
                if sent and not repeatable:
                    error.error.message += "; check whether the change was made before you retry"
                    raise WaylineError(error.error) from None
                give_up = min(give_up, deadline, time.monotonic() + self.options.connect_timeout_seconds)
                pause = next(pauses)
                if time.monotonic() + pause >= give_up:
                    raise
            scope.sleep(pause)

    def _let_reconnect(self) -> None:
        """gRPC makes progress with a connection only while a call waits for it, or else every 5 seconds."""
        with contextlib.suppress(grpc.RpcError):
            check = self.channel.unary_unary(_HEALTH_CHECK)
            check(b"", _RECONNECT_SECONDS, metadata_of(self.options), wait_for_ready=True)

    def ended_early(self) -> WaylineError:
        """For a lasting call that the server ended with no error."""
        return WaylineError(unavailable(self.options.address, "it ended the stream"))

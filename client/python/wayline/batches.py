"""The batch stream. Whatever the server does, each query ends in an answer or an error."""

from __future__ import annotations

import itertools
import queue
import threading
import time
from concurrent.futures import Future

import grpc

from .connection import Connection, backoff
from .errors import CLOSED, WaylineError, make_error
from .options import Options
from .pending_batch import PendingBatch
from .scope import Scope
from .v1.common_pb2 import Error
from .v1.paths_pb2 import Batch, StreamBatchesRequest, StreamBatchesResponse
from .v1.queries_pb2 import Result

_METHOD = "/wayline.v1.PathService/StreamBatches"
# Past a batch's timeout, for the server's own answer to arrive.
_GRACE_SECONDS = 0.5
_IDLE_SECONDS = 20
_CLOCK_PERIOD_SECONDS = 0.1
_LEFT_OUT = make_error(grpc.StatusCode.INTERNAL, "the server left this query unanswered")


class BatchStream:
    """One routing key's batches. It has threads only from its first use until it falls idle."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._batch_ids = itertools.count(1)
        self._carrier: _Carrier | None = None

    def submit(self, batch: Batch, options: Options) -> Future[list[Result]]:
        with self._lock:
            pending = PendingBatch(batch, next(self._batch_ids), options)
            refusal = self._refusal(pending, options)
            if refusal is None:
                if self._carrier is None or self._carrier.retired:
                    self._carrier = _Carrier(self._connection, self._lock)
                self._carrier.add(pending)
        if refusal is not None:
            pending.finish(refusal)
        return pending.future

    def _refusal(self, batch: PendingBatch, options: Options) -> Error | None:
        if self._connection.scope.cancelled:
            return CLOSED
        if (size := batch.request.ByteSize()) > options.max_batch_bytes:
            limit = f"{options.max_batch_bytes / (1 << 20):g} MiB"
            message = f"the batch has {size} bytes, past the limit of {limit}; split it"
            return make_error(grpc.StatusCode.INVALID_ARGUMENT, message)
        if batch.room + (self._carrier.room_taken if self._carrier else 0) > options.max_pending_queries:
            message = f"the batch would pass the limit of {options.max_pending_queries} unanswered queries"
            return make_error(grpc.StatusCode.RESOURCE_EXHAUSTED, message)
        return None


class _Carrier:
    """Carries batches over one call after another. One thread reads, and one watches the clock."""

    def __init__(self, connection: Connection, lock: threading.Lock) -> None:
        self._connection = connection
        self._options = connection.options
        self._scope = Scope(connection.scope)
        # Guards what follows. Whoever takes a batch out of `_batches` finishes it, without the lock.
        self._lock = lock
        self._batches: dict[int, PendingBatch] = {}
        self._unsent: dict[int, PendingBatch] = {}
        self._in_flight: set[int] = set()
        self._outbox: queue.SimpleQueue[bytes | None] | None = None  # Of the open call.
        self._loss: Error | None = None  # Why no call is open.
        self._last_used = time.monotonic()
        self._added = threading.Event()
        self.room_taken = 0
        self.retired = False
        threading.Thread(target=self._carry, name="wayline-read", daemon=True).start()
        threading.Thread(target=self._watch_clock, name="wayline-clock", daemon=True).start()

    def add(self, batch: PendingBatch) -> None:
        """The caller holds the lock."""
        batch_id = batch.id
        self._batches[batch_id] = self._unsent[batch_id] = batch
        self.room_taken += batch.room
        self._added.set()
        self._send()
        batch.future.add_done_callback(lambda _: self._abandon(batch_id))

    def _send(self) -> None:
        while self._outbox and self._unsent and len(self._in_flight) < self._options.max_batches_in_flight:
            batch = self._unsent.pop(next(iter(self._unsent)))
            if time.monotonic() < batch.deadline:  # Otherwise the clock ends it.
                self._in_flight.add(batch.id)
                self._outbox.put(batch.encode())

    def _take(self, batch: PendingBatch) -> PendingBatch:
        del self._batches[batch.id]
        self._unsent.pop(batch.id, None)
        self.room_taken -= batch.room
        self._last_used = time.monotonic()
        return batch

    def _abandon(self, batch_id: int) -> None:
        """Stops waiting for a batch that is late or was cancelled, and stops its searches."""
        with self._lock:
            if batch_id not in self._batches:
                return
            batch = self._take(self._batches[batch_id])
            if self._outbox and batch_id in self._in_flight:
                self._outbox.put(StreamBatchesRequest(cancel_batch_id=batch_id).SerializeToString())
        late = f"no answer from {self._options.address} in time"
        batch.finish(self._loss or make_error(grpc.StatusCode.DEADLINE_EXCEEDED, late))

    def _carry(self) -> None:
        pauses = backoff()
        with self._scope.on_cancel(self._retire):
            while self._added.wait() and not self._scope.cancelled:
                try:
                    self._connection.probe(self._scope, self._options.call_timeout_seconds)
                    requests = iter(self._open().get, None)
                    for response in self._connection.attempt(_METHOD, requests, self._scope):
                        self._receive(StreamBatchesResponse.FromString(response))
                        pauses = backoff()
                    raise self._connection.ended_early()
                except WaylineError as failure:
                    self._on_end(failure.error)
                self._scope.sleep(next(pauses))

    def _open(self) -> queue.SimpleQueue[bytes | None]:
        with self._lock:
            self._outbox, self._loss = queue.SimpleQueue(), None
            self._send()
            return self._outbox

    def _receive(self, response: StreamBatchesResponse) -> None:
        with self._lock:
            batch = self._batches.get(response.batch_id)
            if batch:
                for part in response.results:
                    batch.add(part)
            if not response.done:
                return
            self._in_flight.discard(response.batch_id)
            self._send()
            if not batch:
                return
            self._take(batch)
        batch.finish(response.error if response.HasField("error") else _LEFT_OUT)

    def _on_end(self, error: Error) -> None:
        """Keeps the batches that are worth another call, and gives `error` to the others."""
        lost, now = error.reason == "unavailable", time.monotonic()
        over = []
        with self._lock:
            if self._outbox:
                self._outbox.put(None)
            self._outbox, self._loss = None, error if lost else None
            for batch in list(self._batches.values()):
                batch.stranded_since = batch.stranded_since or now
                wanted = lost and (batch.id not in self._in_flight or batch.prepare_to_resend(error))
                if not wanted or now - batch.stranded_since >= self._options.connect_timeout_seconds:
                    over.append(self._take(batch))
            self._unsent, self._in_flight = dict(self._batches), set()
            if not self._batches and not self.retired:
                self._added.clear()
        for batch in over:
            batch.finish(error)

    def _retire(self) -> None:
        with self._lock:
            self.retired = True
            self._added.set()
            batches = [self._take(batch) for batch in list(self._batches.values())]
        for batch in batches:
            batch.finish(CLOSED)

    def _watch_clock(self) -> None:
        while not self.retired:
            time.sleep(_CLOCK_PERIOD_SECONDS)
            now = time.monotonic()
            with self._lock:
                late = [batch.id for batch in self._batches.values() if batch.deadline + _GRACE_SECONDS < now]
                self.retired |= not self._batches and now > self._last_used + _IDLE_SECONDS
            for batch_id in late:
                self._abandon(batch_id)
        self._scope.cancel()

"""The batch stream. Whatever the server does, each query ends in an answer or an error."""

from __future__ import annotations

import itertools
import queue
import threading
import time
from concurrent.futures import Future

import grpc

from .errors import CLOSED, error_of_call, make_error
from .options import Options, metadata_of
from .v1.common_pb2 import Error
from .v1.paths_pb2 import Batch, StreamBatchesRequest, StreamBatchesResponse
from .v1.queries_pb2 import Result

# The server would end the whole stream over a larger message.
_MAX_BATCH_BYTES = 4 << 20
_MAX_PENDING_BATCHES = 1024
# Past a batch's timeout, for the server's own answer to arrive.
_GRACE_SECONDS = 0.5
_IDLE_SECONDS = 20
_WATCH_PERIOD_SECONDS = 0.1


class _PendingBatch:
    """A batch on its way. Its queries travel under their positions, so the caller's ids are free."""

    def __init__(self, batch: Batch, batch_id: int, options: Options) -> None:
        request = StreamBatchesRequest(batch=batch)
        request.batch.id = batch_id
        request.batch.timeout_ms = batch.timeout_ms or round(options.batch_timeout_seconds * 1000)
        self._query_ids: list[int] = []
        for group in request.batch.groups:
            if not group.features:
                group.features.extend(options.features)
            for query in group.queries:
                self._query_ids.append(query.id)
                query.id = len(self._query_ids) - 1
        self._results: dict[int, Result] = {}
        self.id = batch_id
        self.message = request.SerializeToString()
        self.deadline = time.monotonic() + request.batch.timeout_ms / 1000 + _GRACE_SECONDS
        self.future: Future[list[Result]] = Future()

    def add(self, part: Result) -> None:
        earlier = self._results.setdefault(part.id, part)
        if earlier is not part:
            earlier.MergeFrom(part)
            earlier.continued = part.continued

    def finish(self, error: Error) -> None:
        """Call once. `error` goes to each query that has no whole result."""
        results = []
        for position, query_id in enumerate(self._query_ids):
            result = self._results.get(position)
            if result is None or result.continued:
                result = Result(error=error)
            result.id = query_id
            results.append(result)
        if self.future.set_running_or_notify_cancel():
            self.future.set_result(results)


class BatchStream:
    """Opens a StreamBatches call on first use, and another after that one broke or fell idle."""

    def __init__(self, channel: grpc.Channel, options: Options) -> None:
        self._channel = channel
        self._options = options
        # Guards what follows, and the state of each call. No batch is finished under it.
        self._lock = threading.Lock()
        self._batch_ids = itertools.count(1)
        self._call: _Call | None = None
        self._closed = False

    def submit(self, batch: Batch) -> Future[list[Result]]:
        with self._lock:
            batch_id = next(self._batch_ids)
        pending = _PendingBatch(batch, batch_id, self._options)
        with self._lock:
            refusal = self._refusal(pending)
            if refusal is None:
                if self._call is None or self._call.ended.is_set():
                    self._call = _Call(self._channel, self._options, self._lock)
                self._call.send(pending)
        if refusal is not None:
            pending.finish(refusal)
        return pending.future

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._call:
            self._call.end(CLOSED)

    def _refusal(self, batch: _PendingBatch) -> Error | None:
        if self._closed:
            return CLOSED
        if len(batch.message) > _MAX_BATCH_BYTES:
            message = f"the batch has {len(batch.message)} bytes, past the limit of 4 MiB; split it"
            return make_error(grpc.StatusCode.INVALID_ARGUMENT, message)
        if self._call and len(self._call.pending) >= _MAX_PENDING_BATCHES:
            message = f"{_MAX_PENDING_BATCHES} batches are unanswered; wait for some"
            return make_error(grpc.StatusCode.RESOURCE_EXHAUSTED, message)
        return None


class _Call:
    """One StreamBatches call, with a thread that reads it and one that watches the clock."""

    def __init__(self, channel: grpc.Channel, options: Options, lock: threading.Lock) -> None:
        self._address = options.address
        self._lock = lock
        # Whoever takes a batch out of here finishes it.
        self.pending: dict[int, _PendingBatch] = {}
        self.ended = threading.Event()
        self._last_used = time.monotonic()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._responses = channel.stream_stream(
            "/wayline.v1.PathService/StreamBatches", response_deserializer=StreamBatchesResponse.FromString
        )(iter(self._outbox.get, None), metadata=metadata_of(options))
        threading.Thread(target=self._read, name="wayline-read", daemon=True).start()
        threading.Thread(target=self._watch, name="wayline-watch", daemon=True).start()

    def send(self, batch: _PendingBatch) -> None:
        """The caller holds the lock."""
        batch_id = batch.id
        self.pending[batch_id] = batch
        self._last_used = time.monotonic()
        self._outbox.put(batch.message)
        batch.future.add_done_callback(lambda _: self._abandon(batch_id))

    def end(self, error: Error) -> None:
        """`error` goes to each unanswered query."""
        with self._lock:
            self.ended.set()
            batches, self.pending = self.pending, {}
        self._responses.cancel()
        self._outbox.put(None)
        for batch in batches.values():
            batch.finish(error)

    def _abandon(self, batch_id: int) -> None:
        """Stops waiting for a batch that is late or was cancelled, and stops its searches."""
        with self._lock:
            batch = self.pending.pop(batch_id, None)
        if batch:
            self._outbox.put(StreamBatchesRequest(cancel_batch_id=batch_id).SerializeToString())
            message = f"no answer from {self._address} in time"
            batch.finish(make_error(grpc.StatusCode.DEADLINE_EXCEEDED, message))

    def _read(self) -> None:
        error = make_error(grpc.StatusCode.UNAVAILABLE, f"{self._address} ended the stream")
        try:
            for response in self._responses:
                self._receive(response)
        except grpc.RpcError as failure:
            error = error_of_call(failure, self._address)
        finally:
            self.end(error)

    def _receive(self, response: StreamBatchesResponse) -> None:
        with self._lock:
            batch = self.pending.get(response.batch_id)
            if batch is None:
                return
            for part in response.results:
                batch.add(part)
            if not response.done:
                return
            del self.pending[batch.id]
        left_out = make_error(grpc.StatusCode.INTERNAL, "the server left this query unanswered")
        batch.finish(response.error if response.HasField("error") else left_out)

    def _watch(self) -> None:
        while not self.ended.wait(_WATCH_PERIOD_SECONDS):
            now = time.monotonic()
            with self._lock:
                late = [batch.id for batch in self.pending.values() if batch.deadline < now]
                if not self.pending and now > self._last_used + _IDLE_SECONDS:
                    self.ended.set()
                    self._outbox.put(None)  # The server then ends the call, and with it the reader.
            for batch_id in late:
                self._abandon(batch_id)

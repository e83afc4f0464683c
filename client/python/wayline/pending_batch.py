"""One batch, from its submission to its results."""

from __future__ import annotations

import math
import time
from concurrent.futures import Future

from .options import Options
from .v1.common_pb2 import Error
from .v1.paths_pb2 import Batch, StreamBatchesRequest
from .v1.queries_pb2 import Result


class PendingBatch:
    """Its queries travel under their positions, so the caller's ids are free."""

    def __init__(self, batch: Batch, batch_id: int, options: Options) -> None:
        self.request = StreamBatchesRequest(batch=batch)
        self.request.batch.id = self.id = batch_id
        self._query_ids: list[int] = []
        for group in self.request.batch.groups:
            if not group.features:
                group.features.extend(options.features)
            for query in group.queries:
                self._query_ids.append(query.id)
                query.id = len(self._query_ids) - 1
        self._results: dict[int, Result] = {}
        # An empty batch takes room too, or nothing would bound them.
        self.room = max(len(self._query_ids), 1)
        self.deadline = time.monotonic() + (batch.timeout_ms / 1000 or options.batch_timeout_seconds)
        # When it first found the server away, since it last had a result.
        self.stranded_since: float | None = None
        self.future: Future[list[Result]] = Future()

    def encode(self) -> bytes:
        """With what is left of its timeout."""
        self.request.batch.timeout_ms = max(math.floor((self.deadline - time.monotonic()) * 1000), 1)
        message: bytes = self.request.SerializeToString()
        return message

    def add(self, part: Result) -> None:
        self.stranded_since = None
        earlier = self._results.setdefault(part.id, part)
        if earlier is not part:
            earlier.MergeFrom(part)
            earlier.continued = part.continued

    def prepare_to_resend(self, loss: Error) -> bool:
        """Keeps the unanswered queries that can have changed nothing. False if there are none."""
        unsafe = Error(code=loss.code, reason=loss.reason)
        unsafe.message = f"{loss.message}; not sent again, as its seeker may already have had it"
        self._results = {id: result for id, result in self._results.items() if not result.continued}
        groups = self.request.batch.groups
        for group in groups:
            for query in group.queries:
                if query.seeker and not group.read_only:
                    self._results.setdefault(query.id, Result(error=unsafe))
            for index in reversed(range(len(group.queries))):
                if group.queries[index].id in self._results:
                    del group.queries[index]
        for index in reversed(range(len(groups))):
            if not groups[index].queries:
                del groups[index]
        return len(groups) > 0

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

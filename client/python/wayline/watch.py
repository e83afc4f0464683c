"""Watches that resume by themselves, and a copy of a map that one keeps current."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from typing import Generic, TypeVar

from .cells import Cell, Place
from .connection import Connection, backoff
from .errors import CLOSED, WaylineError
from .map_data import MapData
from .options import Options, open_channel
from .scope import Scope
from .v1.maps_pb2 import Terrain
from .v1.watch_pb2 import WatchMapRequest, WatchMapResponse, WatchQueriesRequest, WatchQueriesResponse

Update = TypeVar("Update")
# Makes one call, and gives its updates.
_Reader = Callable[[Connection], Generator[Update, None, None]]

# A stream that held this long was a reunion, even if it had nothing to tell.
_SETTLED_SECONDS = 1


class Watch(Generic[Update]):
    """Updates for one thread to iterate over. It has a connection of its own, so it holds up nothing.

    A broken stream is resumed. If the server stays away for the connect timeout, the reason `unavailable`
    is raised: iterate again to go on from the same place. `not_found` follows the map's removal.
    """

    def __init__(self, options: Options, client: Scope, read: _Reader[Update]) -> None:
        self._connection = Connection(open_channel(options), options, Scope(client))
        self._read = read
        self._updates: Iterator[Update] | None = None

    def __iter__(self) -> Watch[Update]:
        return self

    def __next__(self) -> Update:
        try:
            return self.take()
        except WaylineError as error:
            if error.reason == "cancelled":
                raise StopIteration from None
            raise

    def take(self, *, patiently: bool = False) -> Update:
        """The next update. `patiently` waits for the server however long it is away."""
        connection = self._connection
        patience = math.inf if patiently else connection.options.connect_timeout_seconds
        pauses = backoff()
        away_since = None
        while not connection.scope.cancelled:
            began = time.monotonic()
            try:
                self._updates = self._updates or self._read(connection)
                for update in self._updates:
                    return update
                raise connection.ended_early()
            except WaylineError as error:
                self._updates, now = None, time.monotonic()
                if away_since is None or now - began > _SETTLED_SECONDS:
                    away_since = now
                if error.reason != "unavailable" or now - away_since >= patience:
                    raise
            connection.scope.sleep(next(pauses))
        raise WaylineError(CLOSED)

    def close(self) -> None:
        """Ends the iteration for good, also from another thread."""
        self._connection.scope.cancel()
        self._connection.channel.close()

    def __enter__(self) -> Watch[Update]:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def map_reader(request: WatchMapRequest) -> _Reader[WatchMapResponse]:
    """Gives whole versions, and moves the request's cursor past each one."""

    def read(connection: Connection) -> Generator[WatchMapResponse, None, None]:
        method = "/wayline.v1.WatchService/WatchMap"
        update = None
        try:
            for response in connection.attempt(method, request.SerializeToString(), connection.scope):
                piece = WatchMapResponse.FromString(response)
                if update is None or piece.HasField("snapshot"):
                    update = piece
                else:
                    update.MergeFrom(piece)
                if not piece.continued:
                    update.continued = False
                    request.uid, request.version, request.digest = update.uid, update.version, update.digest
                    yield update
                    update = None
        except WaylineError as error:
            if error.reason != "invalid" or not request.digest:
                raise
            # A replica of release 1 refuses a cursor with a digest, so ask for a snapshot.
            request.version = request.digest = 0
            yield from read(connection)

    return read


def query_reader(request: WatchQueriesRequest) -> _Reader[WatchQueriesResponse]:
    def read(connection: Connection) -> Generator[WatchQueriesResponse, None, None]:
        method = "/wayline.v1.WatchService/WatchQueries"
        for response in connection.attempt(method, request.SerializeToString(), connection.scope):
            yield WatchQueriesResponse.FromString(response)

    return read


class LiveMap(MapData):
    """A copy of a map that a thread keeps current, however long the server is away.

    Hold `lock` to read several things of one version.
    """

    def __init__(self, watch: Watch[WatchMapResponse], on_change: Callable[[WatchMapResponse], None] | None):
        super().__init__()
        self.lock = threading.Condition()
        # Why it follows the map no longer, such as the WaylineError `not_found`.
        self.error: Exception | None = None
        self._watch = watch
        try:
            self.apply(watch.take())
        except BaseException:
            watch.close()
            raise
        threading.Thread(target=self._follow, args=[on_change], name="wayline-map", daemon=True).start()

    def terrain_at(self, cell: Cell | Place) -> Terrain | None:
        with self.lock:
            return super().terrain_at(cell)

    def wait_for(self, version: int, timeout: float | None = None) -> bool:
        """Whether the copy reached that version in time. Raises `error` if it never will."""
        with self.lock:
            self.lock.wait_for(lambda: self.version >= version or self.error, timeout)
            if self.version < version and self.error:
                raise self.error
            return self.version >= version

    def close(self) -> None:
        self._watch.close()

    def __enter__(self) -> LiveMap:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _follow(self, on_change: Callable[[WatchMapResponse], None] | None) -> None:
        try:
            while True:
                update = self._watch.take(patiently=True)
                with self.lock:
                    self.apply(update)
                    self.lock.notify_all()
                if on_change:
                    on_change(update)
        except Exception as error:
            with self.lock:
                self.error = error
                self.lock.notify_all()
            if not isinstance(error, WaylineError):
                raise
        finally:
            self.close()

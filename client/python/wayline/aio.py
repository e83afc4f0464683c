"""The client for asyncio. Batches take no thread of the caller's; other calls wait in the loop's executor."""

from __future__ import annotations

import asyncio
import functools
import threading
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from .answers import checked
from .cells import Cell, Place, Point
from .client import Client
from .connection import CALLER, State
from .errors import CLOSED, WaylineError
from .map_data import MapData
from .options import Options
from .requests import group, mesh_path_group, path_group
from .scope import Scope
from .v1.paths_pb2 import Batch, Group
from .v1.queries_pb2 import PathAnswer, Query, Result
from .v1.watch_pb2 import WatchMapResponse, WatchQueriesResponse
from .watch import Watch

P = ParamSpec("P")
T = TypeVar("T")


def _awaitable(
    method: Callable[Concatenate[Client, P], T]
) -> Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]]:
    @functools.wraps(method)
    async def call(self: AsyncClient, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        scope = Scope()

        def run() -> T:
            CALLER.set(scope)
            return method(self._client, *arguments, **keywords)

        try:
            return await asyncio.to_thread(run)
        finally:
            scope.cancel()

    return call


class AsyncClient:
    """As `Client`, with calls to await. Cancelling a task stops its call or its searches."""

    def __init__(self, options: Options | None = None, *, _client: Client | None = None) -> None:
        self._client = _client or Client(options)
        self.options = self._client.options

    def with_route(self, key: str) -> AsyncClient:
        return AsyncClient(_client=self._client.with_route(key))

    def with_features(self, features: Iterable[int]) -> AsyncClient:
        return AsyncClient(_client=self._client.with_features(features))

    @property
    def state(self) -> State:
        return self._client.state

    def close(self) -> None:
        self._client.close()

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def submit(self, batch: Batch) -> asyncio.Future[list[Result]]:
        """The batch leaves at once, and may be awaited on a later tick."""
        return asyncio.wrap_future(self._client.submit(batch))

    async def answer(self, *groups: Group) -> list[Result]:
        return await self.submit(Batch(groups=groups))

    async def ask(self, map: str, query: Query, **fields: Any) -> Result:
        return checked(*await self.answer(group(map, query, **fields)))

    async def find_path(self, map: str, start: Cell | Place, goal: Cell | Place, **fields: Any) -> PathAnswer:
        return checked(*await self.answer(path_group(map, start, goal, fields))).path

    async def find_mesh_path(self, map: str, start: Point, goal: Point, **fields: Any) -> PathAnswer:
        return checked(*await self.answer(mesh_path_group(map, start, goal, fields))).path

    async def live_map(
        self, name: str, on_change: Callable[[WatchMapResponse], None] | None = None
    ) -> AsyncLiveMap:
        watch = self.watch_map(name)
        try:
            return AsyncLiveMap(watch, await watch.take(), on_change)
        except BaseException:
            watch.close()
            raise

    def watch_map(self, name: str, **cursor: int) -> AsyncWatch[WatchMapResponse]:
        return AsyncWatch(self._client.watch_map(name, **cursor))

    def watch_queries(self, **filters: Any) -> AsyncWatch[WatchQueriesResponse]:
        return AsyncWatch(self._client.watch_queries(**filters))

    call = _awaitable(Client.call)
    delete_map = _awaitable(Client.delete_map)
    edit = _awaitable(Client.edit)
    edit_map = _awaitable(Client.edit_map)
    export_map = _awaitable(Client.export_map)
    field = _awaitable(Client.field)
    fork_map = _awaitable(Client.fork_map)
    get_compact_field = _awaitable(Client.get_compact_field)
    get_flow_field = _awaitable(Client.get_flow_field)
    get_map = _awaitable(Client.get_map)
    get_seeker = _awaitable(Client.get_seeker)
    get_status = _awaitable(Client.get_status)
    list_algorithms = _awaitable(Client.list_algorithms)
    list_links = _awaitable(Client.list_links)
    list_maps = _awaitable(Client.list_maps)
    list_obstacles = _awaitable(Client.list_obstacles)
    list_seekers = _awaitable(Client.list_seekers)
    put_map = _awaitable(Client.put_map)
    read_map = _awaitable(Client.read_map)
    release_all_seekers = _awaitable(Client.release_all_seekers)
    release_seekers = _awaitable(Client.release_seekers)


class AsyncWatch(Generic[T]):
    """As `Watch`, for `async for`. A wait that is cancelled loses no update."""

    def __init__(self, watch: Watch[T]) -> None:
        self._watch = watch
        self._taking: asyncio.Future[T] | None = None

    def __aiter__(self) -> AsyncWatch[T]:
        return self

    async def __anext__(self) -> T:
        try:
            return await self.take()
        except WaylineError as error:
            if error.reason == "cancelled":
                raise StopAsyncIteration from None
            raise

    async def take(self, *, patiently: bool = False) -> T:
        if self._taking is None:
            self._taking = _in_own_thread(lambda: self._watch.take(patiently=patiently))
        await asyncio.wait([self._taking])
        taken, self._taking = self._taking, None
        return taken.result()

    def close(self) -> None:
        if self._taking:
            self._taking.add_done_callback(asyncio.Future.exception)  # Nobody else will look at it.
        self._watch.close()

    async def __aenter__(self) -> AsyncWatch[T]:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()


class AsyncLiveMap(MapData):
    """As `LiveMap`. A task keeps it current, so it changes only while others await."""

    def __init__(
        self,
        watch: AsyncWatch[WatchMapResponse],
        snapshot: WatchMapResponse,
        on_change: Callable[[WatchMapResponse], None] | None,
    ) -> None:
        super().__init__()
        self.error: Exception | None = None
        self._watch = watch
        self._changed = asyncio.Event()
        self.apply(snapshot)
        self._task = asyncio.create_task(self._follow(on_change))

    async def wait_for(self, version: int) -> None:
        """Raises `error` if the copy will never reach that version."""
        while self.version < version:
            if self.error:
                raise self.error
            self._changed.clear()
            await self._changed.wait()

    def close(self) -> None:
        self._watch.close()

    async def __aenter__(self) -> AsyncLiveMap:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    async def _follow(self, on_change: Callable[[WatchMapResponse], None] | None) -> None:
        try:
            while True:
                update = await self._watch.take(patiently=True)
                self.apply(update)
                self._changed.set()
                if on_change:
                    on_change(update)
        except Exception as error:
            self.error = error
            if not isinstance(error, WaylineError):
                raise
        finally:
            self.error = self.error or WaylineError(CLOSED)
            self._changed.set()
            self.close()


def _in_own_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """For a wait that may be endless, and would hold up the executor and the program's exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="wayline-watch", daemon=True).start()
    return asyncio.wrap_future(outcome)

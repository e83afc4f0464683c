"""The client: batches, flow fields, maps, seekers and watches."""

from __future__ import annotations

import copy
import dataclasses
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from google.protobuf.message import Message

from .answers import checked
from .batches import BatchStream
from .cells import Cell, Place, Point
from .connection import Connection, State
from .fields import CompactField, compact_field
from .map_data import AnyLink, AnyObstacle, MapParts, upload
from .options import Options, open_channel
from .requests import group, mesh_path_group, path_group
from .scope import Scope
from .shorthand import build
from .v1 import admin_pb2 as admin
from .v1 import maps_pb2 as maps
from .v1 import paths_pb2 as paths
from .v1 import seekers_pb2 as seekers
from .v1.meshes_pb2 import MeshChunk
from .v1.queries_pb2 import PathAnswer, Query, Result
from .v1.watch_pb2 import WatchMapRequest, WatchMapResponse, WatchQueriesRequest, WatchQueriesResponse
from .watch import LiveMap, Watch, map_reader, query_reader

M = TypeVar("M", bound=Message)


class Client:
    """A thread-safe handle to one server, or to one proxy before many.

    It connects on first use. Work waits for a server that is away, and is sent again after a break
    wherever that is safe. A call that fails raises WaylineError.

    Keyword arguments are any other fields of the request, in the forms of `wayline.shorthand`.
    """

    def __init__(self, options: Options | None = None, *, _parent: Client | None = None) -> None:
        """By default, takes its options from the environment."""
        self.options = options or Options.from_environment()
        root = _parent._root if _parent else None
        channel = root.channel if root else open_channel(self.options)
        self._connection = Connection(channel, self.options, Scope(root.scope) if root else Scope())
        self._root: Connection = root or self._connection
        self._batches = BatchStream(self._connection)

    def with_route(self, key: str) -> Client:
        """A client on the same connection with another routing key. Use one for each zone or match."""
        return Client(dataclasses.replace(self.options, route=key), _parent=self)

    def with_features(self, features: Iterable[int]) -> Client:
        """This client, opted into these features in place of its own. Closing either closes both."""
        twin = copy.copy(self)
        twin.options = dataclasses.replace(self.options, features=tuple(features))
        return twin

    @property
    def state(self) -> State:
        """As the latest call found it."""
        return self._connection.state

    def close(self) -> None:
        """Unanswered queries end as `cancelled`. Closing the first client closes all of its routes."""
        self._connection.scope.cancel()
        if self._root is self._connection:
            self._root.channel.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def submit(self, batch: paths.Batch) -> Future[list[Result]]:
        """Returns at once. The future never fails: it gives one result for each query, in their order.

        Cancelling it stops the batch's searches. Its callbacks run on the client's threads, and must
        not block.
        """
        return self._batches.submit(batch, self.options)

    def answer(self, *groups: paths.Group) -> list[Result]:
        """Submits the groups as one batch, and waits."""
        return self.submit(paths.Batch(groups=groups)).result()

    def ask(self, map: str, query: Query, **fields: Any) -> Result:
        """One query, with the fields of `group`. A result that is an error is raised."""
        return checked(*self.answer(group(map, query, **fields)))

    def find_path(self, map: str, start: Cell | Place, goal: Cell | Place, **fields: Any) -> PathAnswer:
        """Takes fields of the query and of `group`. "There is no path" is an answer, not a failure."""
        return checked(*self.answer(path_group(map, start, goal, fields))).path

    def find_mesh_path(self, map: str, start: Point, goal: Point, **fields: Any) -> PathAnswer:
        return checked(*self.answer(mesh_path_group(map, start, goal, fields))).path

    def get_flow_field(self, request: paths.GetFlowFieldRequest) -> paths.GetFlowFieldResponse:
        """The whole field, its chunks merged."""
        return self.call("PathService/GetFlowField", request, paths.GetFlowFieldResponse)

    def get_compact_field(self, request: paths.GetFlowFieldRequest, *, costs: bool = False) -> CompactField:
        """The field at a byte a position, and a float too if `costs` or the request's form asks."""
        compact = copy.copy(request)
        compact.form = paths.FIELD_FORM_BYTES_AND_FLOATS if costs else request.form or paths.FIELD_FORM_BYTES
        return compact_field(self.get_flow_field(compact), request.window.floor)

    def field(
        self, /, map: str, *goals: Cell | Place, with_costs: bool = False, **fields: Any
    ) -> CompactField:
        """The compact field that leads to the goals. It also takes the fields of a profile."""
        request = build(paths.GetFlowFieldRequest, dict(map=map, goals=goals, **fields), within=["profile"])
        return self.get_compact_field(request, costs=with_costs)

    def put_map(
        self,
        /,
        name: str,
        layout: maps.Layout,
        cells: bytes | MeshChunk,
        links: Sequence[AnyLink] = (),
        obstacles: Sequence[AnyObstacle] = (),
        **fields: Any,
    ) -> maps.MapInfo:
        """`cells` holds the terrain ids row by row and floor by floor, or the polygons of a mesh.

        It takes `replace`, `ephemeral` and `idle_lease_seconds`. What the server leaves out is a warning.
        """
        header = build(maps.PutMapHeader, dict(name=name, layout=layout, **fields), within=["lifetime"])
        parts = [part.SerializeToString() for part in upload(header, cells, [*obstacles, *links])]
        (reply,) = self._connection.exchange("/wayline.v1.MapService/PutMap", parts, repeatable=False)
        response = _parse(maps.PutMapResponse, reply)
        for note in response.notes:
            warnings.warn(f"{name}: {note}", stacklevel=2)
        return response.map

    def get_map(self, name: str, min_version: int = 0) -> maps.MapInfo:
        request = maps.GetMapRequest(name=name, min_version=min_version)
        return self.call("MapService/GetMap", request, maps.GetMapResponse).map

    def read_map(self, name: str, min_version: int = 0) -> tuple[maps.MapInfo, bytes]:
        """A grid and its cells, with obstacles painted in."""
        whole = self._download(maps.ReadMapRequest(name=name, min_version=min_version))
        if whole.HasField("mesh"):
            raise ValueError(f"{name!r} is a mesh, and has no cells; use export_map or live_map")
        return whole.map, whole.cells

    def export_map(self, name: str, min_version: int = 0) -> MapParts:
        """`put_map(other_name, *parts)` makes the same map again."""
        whole = self._download(maps.ReadMapRequest(name=name, min_version=min_version, obstacles_apart=True))
        ground: bytes | MeshChunk = whole.mesh if whole.HasField("mesh") else whole.cells
        on_it = whole.furnishings
        links: list[AnyLink] = [*on_it.links, *on_it.mesh_links]
        return MapParts(whole.map.layout, ground, links, [*on_it.obstacles, *on_it.mesh_obstacles])

    def list_maps(self) -> list[maps.MapInfo]:
        pages = self._pages("MapService/ListMaps", maps.ListMapsRequest(), maps.ListMapsResponse)
        return [one for page in pages for one in page.maps]

    def list_links(self, name: str) -> list[AnyLink]:
        pages = self._pages("MapService/ListLinks", maps.ListLinksRequest(name=name), maps.ListLinksResponse)
        return [one for page in pages for one in (*page.links, *page.mesh_links)]

    def list_obstacles(self, name: str) -> list[AnyObstacle]:
        request = maps.ListObstaclesRequest(name=name)
        pages = self._pages("MapService/ListObstacles", request, maps.ListObstaclesResponse)
        return [one for page in pages for one in (*page.obstacles, *page.mesh_obstacles)]

    def edit(self, /, name: str, *changes: maps.Change, **fields: Any) -> maps.EditMapResponse:
        """Applies all of the changes or none. It takes `keep_connected=[(start, goal)]`, among others."""
        return self.edit_map(build(maps.EditMapRequest, dict(name=name, changes=changes, **fields)))

    def edit_map(self, edit: maps.EditMapRequest) -> maps.EditMapResponse:
        """It applies once, however often it is resent. "aborted" means that a condition was not met."""
        named = copy.copy(edit)
        named.request_id = edit.request_id or uuid.uuid4().hex
        return self.call("MapService/EditMap", named, maps.EditMapResponse)

    def fork_map(self, /, name: str, new_name: str, **fields: Any) -> maps.MapInfo:
        """It takes `min_version`, `ephemeral` and `idle_lease_seconds`."""
        fork = build(maps.ForkMapRequest, dict(name=name, new_name=new_name, **fields), within=["lifetime"])
        return self.call("MapService/ForkMap", fork, maps.ForkMapResponse).map

    def delete_map(self, name: str, if_uid: int = 0) -> None:
        request = maps.DeleteMapRequest(name=name, if_uid=if_uid)
        self.call("MapService/DeleteMap", request, maps.DeleteMapResponse)

    def list_seekers(self, map: str) -> list[seekers.SeekerInfo]:
        request = seekers.ListSeekersRequest(map=map)
        pages = self._pages("SeekerService/ListSeekers", request, seekers.ListSeekersResponse)
        return [one for page in pages for one in page.seekers]

    def get_seeker(self, map: str, id: str) -> seekers.GetSeekerResponse:
        request = seekers.GetSeekerRequest(map=map, id=id)
        return self.call("SeekerService/GetSeeker", request, seekers.GetSeekerResponse)

    def release_seekers(self, map: str, *ids: str) -> int:
        """Returns how many had state."""
        return self._release(seekers.ReleaseSeekersRequest(map=map, ids=ids)) if ids else 0

    def release_all_seekers(self, map: str) -> int:
        return self._release(seekers.ReleaseSeekersRequest(map=map, all=True))

    def list_algorithms(self) -> list[paths.Algorithm]:
        request = paths.ListAlgorithmsRequest()
        return list(self.call("PathService/ListAlgorithms", request, paths.ListAlgorithmsResponse).algorithms)

    def get_status(self) -> admin.GetStatusResponse:
        return self.call("AdminService/GetStatus", admin.GetStatusRequest(), admin.GetStatusResponse)

    def live_map(self, name: str, on_change: Callable[[WatchMapResponse], None] | None = None) -> LiveMap:
        """Waits for a first copy. `on_change` runs on the copy's thread, after each later version."""
        return LiveMap(self.watch_map(name), on_change)

    def watch_map(self, name: str, **cursor: int) -> Watch[WatchMapResponse]:
        """Every version after the given `uid`, `version` and `digest`; without them, a snapshot first."""
        request = self._opted_in(build(WatchMapRequest, dict(name=name, **cursor)))
        return Watch(self.options, self._connection.scope, map_reader(request))

    def watch_queries(self, **filters: Any) -> Watch[WatchQueriesResponse]:
        """A sample of the queries that the server answers."""
        request = self._opted_in(build(WatchQueriesRequest, filters))
        return Watch(self.options, self._connection.scope, query_reader(request))

    def call(self, method: str, request: Message, response: type[M]) -> M:
        """Any call with one request, such as "SeekerService/ListSeekers". Several responses are merged."""
        return _parse(response, b"".join(self._exchange(method, request)))

    def _exchange(self, method: str, request: Message) -> list[bytes]:
        reads = method.partition("/")[2].startswith(("Get", "List", "Read"))
        repeatable = reads or bool(getattr(request, "request_id", ""))
        encoded = self._opted_in(request).SerializeToString()
        return self._connection.exchange(f"/wayline.v1.{method}", [encoded], repeatable=repeatable)

    def _pages(self, method: str, request: Message, response: type[M]) -> Iterator[M]:
        while True:
            page = self.call(method, request, response)
            yield page
            request.page_token = getattr(page, "next_page_token")
            if not request.page_token:
                return

    def _download(self, request: maps.ReadMapRequest) -> maps.ReadMapResponse:
        whole, cells = maps.ReadMapResponse(), []
        for response in self._exchange("MapService/ReadMap", request):
            whole.MergeFromString(response)
            cells.append(whole.cells)
            whole.ClearField("cells")
        whole.cells = b"".join(cells)
        return whole

    def _release(self, request: seekers.ReleaseSeekersRequest) -> int:
        return self.call("SeekerService/ReleaseSeekers", request, seekers.ReleaseSeekersResponse).released

    def _opted_in(self, request: M) -> M:
        """With the client's features, if the request takes some and lists none."""
        if "features" not in request.DESCRIPTOR.fields_by_name or getattr(request, "features"):
            return request
        opted_in = copy.copy(request)
        getattr(opted_in, "features").extend(self.options.features)
        return opted_in


def _parse(kind: type[M], data: bytes) -> M:
    message: M = kind()
    message.ParseFromString(data)
    return message

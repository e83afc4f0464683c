"""The client: batches, flow fields and maps."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from .batches import BatchStream
from .cells import Cell, Place
from .errors import CLOSED, WaylineError, error_of_call
from .fields import CompactField, compact_field
from .options import Options, metadata_of, open_channel
from .requests import path_query
from .v1 import maps_pb2 as maps
from .v1.paths_pb2 import (
    FIELD_FORM_BYTES,
    FIELD_FORM_BYTES_AND_FLOATS,
    Batch,
    GetFlowFieldRequest,
    GetFlowFieldResponse,
    Group,
)
from .v1.queries_pb2 import PathAnswer, Result

Response = TypeVar("Response", bound=Message)

_CHUNK_BYTES = 1 << 20
_LINKS_PER_MESSAGE = 1024


class Client:
    """A thread-safe handle to one server, or to one proxy before many.

    It connects on first use, and again after a break. Only `submit` returns without waiting for the
    server. A call that fails raises WaylineError, and is not repeated.
    """

    def __init__(self, options: Options | None = None, *, _parent: Client | None = None) -> None:
        """By default, takes its options from the environment."""
        self.options = options or Options.from_environment()
        self._root: Client = _parent._root if _parent else self
        self._channel: grpc.Channel = _parent._channel if _parent else open_channel(self.options)
        self._batches = BatchStream(self._channel, self.options)
        self._closed = False

    def with_route(self, key: str) -> Client:
        """A client on the same connection with another routing key. Use one for each zone or match."""
        return Client(dataclasses.replace(self.options, route=key), _parent=self)

    def close(self) -> None:
        """Unanswered queries end in an error. Closing the first client closes all of its routes."""
        self._closed = True
        self._batches.close()
        if self._root is self:
            self._channel.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def submit(self, batch: Batch) -> Future[list[Result]]:
        """Returns at once. The future never fails: it gives one result for each query, in their order.

        Cancelling it stops the batch's searches. Its callbacks run on the client's threads, and must
        not block.
        """
        if self._root._closed:
            self._batches.close()
        return self._batches.submit(batch)

    def answer(self, *groups: Group) -> list[Result]:
        """Submits the groups as one batch, and waits."""
        return self.submit(Batch(groups=groups)).result()

    def find_path(self, map: str, start: Cell | Place, goal: Cell | Place) -> PathAnswer:
        """One path by `auto`. "There is no path" is an answer, not a failure."""
        (result,) = self.answer(Group(map=map, queries=[path_query(start, goal)]))
        if result.HasField("error"):
            raise WaylineError(result.error)
        return result.path

    def get_flow_field(self, request: GetFlowFieldRequest) -> GetFlowFieldResponse:
        """The whole field, its chunks merged."""
        field = GetFlowFieldResponse()
        for chunk in self._read("PathService/GetFlowField", request, GetFlowFieldResponse):
            field.MergeFrom(chunk)
        return field

    def get_compact_field(self, request: GetFlowFieldRequest, *, costs: bool = False) -> CompactField:
        """The field at a byte a position, and a float too if `costs` or the request's form asks."""
        compact = GetFlowFieldRequest()
        compact.CopyFrom(request)
        compact.form = FIELD_FORM_BYTES_AND_FLOATS if costs else request.form or FIELD_FORM_BYTES
        return compact_field(self.get_flow_field(compact))

    def put_map(
        self,
        name: str,
        layout: maps.Layout,
        cells: bytes,
        *,
        ephemeral: bool = False,
        replace: bool = False,
        links: Sequence[maps.Link] = (),
        obstacles: Sequence[maps.Obstacle] = (),
    ) -> maps.MapInfo:
        """`cells` holds the terrain ids row by row and floor by floor."""
        lifetime = maps.Lifetime(ephemeral=ephemeral)
        header = maps.PutMapHeader(name=name, layout=layout, lifetime=lifetime, replace=replace)
        if layout.floors == 1:  # It goes without saying, and release 1 would refuse the field.
            header.layout.floors = 0
        parts = [maps.PutMapRequest(header=header)]
        parts += (maps.PutMapRequest(furnishings=maps.Furnishings(obstacles=[one])) for one in obstacles)
        for at in range(0, len(links), _LINKS_PER_MESSAGE):
            some = maps.Furnishings(links=links[at:at + _LINKS_PER_MESSAGE])
            parts.append(maps.PutMapRequest(furnishings=some))
        for at in range(0, len(cells), _CHUNK_BYTES):
            parts.append(maps.PutMapRequest(cells=bytes(cells[at:at + _CHUNK_BYTES])))
        with self._calling():
            reply = self._channel.stream_unary("/wayline.v1.MapService/PutMap")(
                (part.SerializeToString() for part in parts),
                self.options.call_timeout_seconds,
                metadata_of(self.options),
            )
        return _parse(maps.PutMapResponse, reply).map

    def get_map(self, name: str) -> maps.MapInfo:
        return self.call("MapService/GetMap", maps.GetMapRequest(name=name), maps.GetMapResponse).map

    def read_map(self, name: str) -> tuple[maps.MapInfo, bytes]:
        """A map and its cells, with obstacles painted in."""
        chunks = self._read("MapService/ReadMap", maps.ReadMapRequest(name=name), maps.ReadMapResponse)
        return chunks[0].map, b"".join(chunk.cells for chunk in chunks)

    def list_links(self, name: str) -> list[maps.Link]:
        """In order of name."""
        request = maps.ListLinksRequest(name=name)
        links: list[maps.Link] = []
        while True:
            page = self.call("MapService/ListLinks", request, maps.ListLinksResponse)
            links += page.links
            request.page_token = page.next_page_token
            if not request.page_token:
                return links

    def edit_map(self, edit: maps.EditMapRequest) -> maps.EditMapResponse:
        """The reason "aborted" means that a condition was not met. Set `request_id` to retry safely."""
        return self.call("MapService/EditMap", edit, maps.EditMapResponse)

    def fork_map(self, name: str, new_name: str, *, ephemeral: bool = False) -> maps.MapInfo:
        fork = maps.ForkMapRequest(name=name, new_name=new_name, lifetime=maps.Lifetime(ephemeral=ephemeral))
        return self.call("MapService/ForkMap", fork, maps.ForkMapResponse).map

    def delete_map(self, name: str) -> None:
        self.call("MapService/DeleteMap", maps.DeleteMapRequest(name=name), maps.DeleteMapResponse)

    def call(self, method: str, request: Message, response: type[Response]) -> Response:
        """Any call with one request and one response, such as "SeekerService/ReleaseSeekers"."""
        with self._calling():
            reply = self._channel.unary_unary(f"/wayline.v1.{method}")(
                self._encode(request), self.options.call_timeout_seconds, metadata_of(self.options)
            )
        return _parse(response, reply)

    def _read(self, method: str, request: Message, response: type[Response]) -> list[Response]:
        with self._calling():
            replies = self._channel.unary_stream(f"/wayline.v1.{method}")(
                self._encode(request), self.options.call_timeout_seconds, metadata_of(self.options)
            )
            return [_parse(response, reply) for reply in replies]

    def _encode(self, request: Message) -> bytes:
        """With the client's features, if the request takes some and lists none."""
        data: bytes = request.SerializeToString()
        takes_features = "features" in request.DESCRIPTOR.fields_by_name
        if self.options.features and takes_features and not getattr(request, "features"):
            # Encoded messages merge when they are joined, which spares the caller's request.
            data += type(request)(features=self.options.features).SerializeToString()
        return data

    @contextmanager
    def _calling(self) -> Iterator[None]:
        if self._closed or self._root._closed:
            raise WaylineError(CLOSED)
        try:
            yield
        except grpc.RpcError as failure:
            raise WaylineError(error_of_call(failure, self.options.address)) from None


def _parse(kind: type[Response], data: bytes) -> Response:
    message: Response = kind()
    message.ParseFromString(data)
    return message

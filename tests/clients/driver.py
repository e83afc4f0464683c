"""The Python client, for run.py."""

import inspect
import json
import os
import sys
from collections.abc import Iterable
from typing import Any

from google.protobuf import json_format, symbol_database
from google.protobuf.message import Message

import wayline
from wayline.v1.maps_pb2 import EditMapRequest, Layout, MapInfo, Terrain
from wayline.v1.paths_pb2 import Batch, Group
from wayline.v1.queries_pb2 import PathAnswer, Query, Result
from wayline.v1.units_pb2 import CrowdAnswer

Json = Any
COORDINATES = ("x", "y", "z", "width", "height", "floor")
ALIASES = {"validate_answer_query": "validate_query", "mesh_crowd_query": "crowd_query"}


def read(value: Json) -> Any:
    if isinstance(value, list):
        return [read(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "$" in value:
        kind = symbol_database.Default().GetSymbol(f"wayline.v1.{value.pop('$')}")
        return json_format.ParseDict(value, kind())
    if "x" in value:
        return tuple(value[name] for name in COORDINATES if name in value)
    if "cell" in value or "position" in value:
        fields: dict[str, Any] = {"id": 0} | {name: read(one) for name, one in value.items()}
        return wayline.Unit(**fields) if "cell" in value else wayline.CrowdUnit(**fields)
    return value


def write(value: Any) -> Json:
    if isinstance(value, Message):
        return json_format.MessageToDict(value)
    if isinstance(value, tuple):
        return dict(zip(("x", "y", "floor"), value))
    if isinstance(value, dict):
        return {name: write(one) for name, one in value.items()}
    return [write(item) for item in value] if isinstance(value, list) else value


def apply(function: Any, arguments: list[Any]) -> Any:
    """A last list is spread, if the function takes any number of arguments."""
    if inspect.getfullargspec(function).varargs:
        arguments = arguments[:-1] + arguments[-1]
    return function(*arguments)


def helper(name: str, arguments: list[Any]) -> Any:
    return apply(getattr(wayline, ALIASES.get(name, name)), arguments)


def names(items: Iterable[Any]) -> list[str]:
    return [item.name for item in items]


class Calls:
    """Those that are neither a method of the client nor a function of the package."""

    client: wayline.Client | Any = None

    def connect(self, environment: dict[str, str], features: list[int]) -> None:
        if self.client:
            self.client.close()
        os.environ.update(environment)
        self.client = wayline.Client().with_features(features)

    def put_grid(self, name: str, floors: list[list[str]], terrains: list[Terrain], more: Layout) -> MapInfo:
        layout, cells = wayline.layout_of_floors(floors, terrains)
        layout.MergeFrom(more)
        return self.client.put_map(name, layout, cells)

    def put_mesh(self, name: str, polygons: list[list[wayline.Point]]) -> MapInfo:
        return self.client.put_map(name, *wayline.layout_of_polygons(polygons))

    def submit(self, group: Group, queries: list[tuple[str, list[Any], Query]], timeout_ms: int) -> None:
        for name, arguments, more in queries:
            group.queries.append(helper(name, arguments))
            group.queries[-1].MergeFrom(more)
        self.pending = self.client.submit(Batch(groups=[group], timeout_ms=timeout_ms))

    def take(self) -> list[Result]:
        return self.pending.result()

    def edit(self, request: EditMapRequest, changes: list[tuple[str, list[Any]]]) -> Message:
        request.changes.extend(helper(*change) for change in changes)
        return self.client.edit_map(request)

    def field(self, map: str, goals: list[wayline.Place], positions: list[wayline.Place]) -> Json:
        field = self.client.field(map, *goals, with_costs=True)
        return {"costs": list(field.costs), "next": [field.next(position) for position in positions]}

    def export_and_put(self, map: str, new_name: str) -> MapInfo:
        return self.client.put_map(new_name, *self.client.export_map(map))

    def fork_map(self, map: str, new_name: str) -> MapInfo:
        return self.client.fork_map(map, new_name, ephemeral=True)

    def follow(self, map: str) -> None:
        self.copy = self.client.live_map(map)

    def copy_at(self, version: int) -> Json:
        copy = self.copy
        copy.wait_for(version)
        described = {"cells": list(copy.cells), "blockedCells": copy.info.blocked_cells}
        described |= {"links": sorted(copy.links), "obstacles": sorted(copy.obstacles)}
        return described | {"polygons": len(copy.mesh.corner_counts)}

    def list_maps(self) -> list[str]:
        return names(self.client.list_maps())

    def list_links(self, map: str) -> list[str]:
        return names(self.client.list_links(map))

    def list_obstacles(self, map: str) -> list[str]:
        return names(self.client.list_obstacles(map))

    def list_seekers(self, map: str) -> list[str]:
        return [seeker.id for seeker in self.client.list_seekers(map)]

    def path_steps(self, layout: Layout, path: PathAnswer) -> Json:
        return [{"cell": cell, "link": link} for cell, link in wayline.path_steps(path, layout)]

    def hex_distance(self, layout: Layout, start: wayline.Cell, end: wayline.Cell) -> int:
        return wayline.hex_distance(layout.topology, start, end)

    def hex_neighbours(self, layout: Layout, cell: wayline.Cell) -> list[wayline.Cell]:
        return wayline.hex_neighbours(layout.topology, cell)

    def move_units(self, units: list[wayline.CrowdUnit], crowd: CrowdAnswer, seconds: float) -> Json:
        wayline.move_units(units, crowd, seconds)
        return [unit.position for unit in units]


def main() -> None:
    calls = Calls()
    for line in sys.stdin:
        name, *arguments = read(json.loads(line))
        owner = next(one for one in (calls, calls.client, wayline) if hasattr(one, name))
        try:
            outcome = apply(getattr(owner, name), arguments)
        except wayline.WaylineError as error:
            outcome = {"error": error.error}
        print(json.dumps(write(outcome)), flush=True)
    calls.client.close()


if __name__ == "__main__":
    main()

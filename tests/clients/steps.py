"""The words that cases.py is written in.

A step is a call and what it must give. An expected object may leave keys out, and None is an absent key.
"""

from typing import Any

Json = Any
Step = tuple[list[Json], Json]

# Whatever is no error.
ANY = ...


def at(x: float, y: float, floor: int = 0) -> Json:
    return {"x": x, "y": y, "floor": floor}


def xy(x: float, y: float) -> Json:
    return {"x": x, "y": y}


def xyz(x: float, y: float, z: float) -> Json:
    return {"x": x, "y": y, "z": z}


def rect(x: int, y: int, width: int = 1, height: int = 1, floor: int = 0) -> Json:
    return {"x": x, "y": y, "width": width, "height": height, "floor": floor}


def message(kind: str, /, **fields: Json) -> Json:
    """In protobuf's JSON."""
    return {"$": kind, **fields}


def error(reason: str) -> Json:
    return {"error": {"reason": reason}}


def cost(value: float) -> Json:
    return {"path": {"outcome": "OUTCOME_FOUND", "cost": value}}


def connect(*features: int, **environment: str) -> Step:
    return ["connect", environment, features], ANY


def put(name: str, *floors: list[str], expect: Json = ANY, **layout: Json) -> Step:
    mud = message("Terrain", symbol="~", cost=3)
    return ["put_grid", name, floors, [mud], message("Layout", **layout)], expect


def query(helper: str, *arguments: Json, **more: Json) -> Json:
    """`more` is merged into the query that the helper makes."""
    return [helper, arguments, message("Query", **more)]


def ask(map: str, *queries_and_results: tuple[Json, Json], **group: Json) -> Step:
    queries, results = zip(*queries_and_results)
    return ["ask", message("Group", map=map, **group), queries], list(results)


def submit(map: str, *queries: Json, timeout_ms: int = 0, **group: Json) -> Step:
    return ["submit", message("Group", map=map, **group), queries, timeout_ms], ANY


def edit(map: str, *changes: list[Json], expect: Json = ANY, **request: Json) -> Step:
    helpers = [[change[0], change[1:]] for change in changes]
    return ["edit", message("EditMapRequest", name=map, **request), helpers], expect


def do(*call: Json) -> Step:
    return list(call), ANY

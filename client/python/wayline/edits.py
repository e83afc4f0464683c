"""One line for each change to a map. `Client.edit` applies several as one."""

from typing import Any

from .cells import Cell, Place, Point, Rect
from .shorthand import build
from .v1.maps_pb2 import Change, Link


def paint(rect: Rect, symbol: str) -> Change:
    """Gives the rectangle a terrain: "#" blocks it and "." opens it."""
    return build(Change, {"paint": {"terrain": symbol, "rects": [rect]}})


def place_obstacle(name: str, rect: Rect, *more: Rect, **fields: Any) -> Change:
    """Blocks the rectangles until the obstacle is removed or placed elsewhere."""
    return build(Change, {"place_obstacle": dict(name=name, rects=[rect, *more], **fields)})


def place_hazard(name: str, rect: Rect, symbol: str) -> Change:
    """An obstacle that gives its terrain only to passable cells, and so never opens a wall."""
    return place_obstacle(name, rect, terrain=symbol, hazard=True)


def place_box(name: str, least: Point, greatest: Point) -> Change:
    """An obstacle on a mesh, between two opposite corners."""
    return build(Change, {"place_mesh_obstacle": {"name": name, "box": (least, greatest)}})


def place_cylinder(name: str, base: Point, radius: float, height: float) -> Change:
    """An upright obstacle on a mesh. `base` is the centre of its foot."""
    return build(Change, {"place_mesh_obstacle": {"name": name, "cylinder": (base, radius, height)}})


def remove_obstacle(name: str) -> Change:
    """Of any shape, or a hazard."""
    return Change(remove_obstacle=name)


def make_link(name: str, start: Cell | Place, end: Cell | Place, cost: float = 1, **fields: Any) -> Link:
    """For `put_map`. It is one-way, unless `two_way` is given."""
    return build(Link, dict(name=name, from_=start, to=end, cost=cost, **fields))


def place_link(name: str, start: Cell | Place, end: Cell | Place, cost: float = 1, **fields: Any) -> Change:
    """A name in use moves that link."""
    return Change(place_link=make_link(name, start, end, cost, **fields))


def place_mesh_link(name: str, start: Point, end: Point, cost: float = 1, **fields: Any) -> Change:
    return build(Change, {"place_mesh_link": dict(name=name, from_=start, to=end, cost=cost, **fields)})


def remove_link(name: str) -> Change:
    return Change(remove_link=name)

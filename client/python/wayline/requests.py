"""One line for each query.

Keyword arguments are any other fields of the query, such as `id`, `seeker`, `avoid` or `range_cells`, in
the forms of `wayline.shorthand`. The proto files say what each means.
"""

from collections.abc import Iterable
from typing import Any

from google.protobuf.message import Message

from .cells import Cell, Place, Point, Position, unpack_places, unpack_points
from .shorthand import build, field_of
from .v1.paths_pb2 import Group
from .v1.queries_pb2 import ExplainQuery, MeshPathQuery, PathAnswer, PathQuery, Query

_At = Cell | Place


def group(map: str, *queries: Query, **fields: Any) -> Group:
    """Queries that share a map and a kind of unit.

    It also takes the fields of its profile and its options: `size_cells=2, costs={"~": 3}, smooth=True`.
    """
    within = ("profile", "options", "mesh_options")
    return build(Group, dict(map=map, queries=queries, **fields), within=within)


def query(kind: str, /, **fields: Any) -> Query:
    """A query of any kind, by its name in the proto."""
    for name in ("start", "goal", "from_", "to", "position"):
        if fields.get(name, ()) is None:  # It would pass for a field that is left out, and so for (0, 0).
            raise TypeError(f"{name.rstrip('_')}: None is no position")
    message = build(Query, fields, within=[kind])
    getattr(message, kind).SetInParent()
    return message


def path_query(start: _At, *goals: _At, **fields: Any) -> Query:
    """The way to whichever goal is cheapest. With no goals, it takes the group's."""
    return query("path", start=start, goals=goals, **fields)


def explain_query(start: _At, *goals: _At, omit_region: bool = False, **fields: Any) -> Query:
    """Why that path query has no path, and what would give it one."""
    message = path_query(start, *goals, **fields)
    message.explain.CopyFrom(ExplainQuery(path=message.path, omit_region=omit_region))
    return message


def sight_query(start: _At, end: _At, **fields: Any) -> Query:
    return query("sight", from_=start, to=end, **fields)


def reachable_query(start: _At, goal: _At, **fields: Any) -> Query:
    return query("reachable", start=start, goal=goal, **fields)


def area_query(start: _At, max_cost: float, **fields: Any) -> Query:
    return query("area", start=start, max_cost=max_cost, **fields)


def random_cell_query(start: _At, radius_cells: float, seed: int, **fields: Any) -> Query:
    return query("random_cell", start=start, radius_cells=radius_cells, seed=seed, **fields)


def flee_query(start: _At, threats: Iterable[_At], distance_cells: float, **fields: Any) -> Query:
    return query("flee", start=start, threats=threats, distance_cells=distance_cells, **fields)


def intercept_query(
    start: _At, route: Iterable[_At], speed: float, target_speed: float, **fields: Any
) -> Query:
    """Meets a target that walks `route` from where it is now. Speeds are in cost a second."""
    speeds = {"speed_cost_per_second": speed, "target_speed_cost_per_second": target_speed}
    return query("intercept", start=start, route=route, **speeds, **fields)


def validate_query(path: PathAnswer | Iterable[_At], **fields: Any) -> Query:
    """Whether the cells can still be walked, or an earlier answer by the same links."""
    if isinstance(path, PathAnswer):
        cells = unpack_places(path.xy, path.floors)
        return validate_query(cells, links=path.links, any_angle=path.any_angle, **fields)
    return query("validate", cells=path, **fields)


def matrix_query(starts: Iterable[_At], goals: Iterable[_At] = (), **fields: Any) -> Query:
    """The cost from each start to each goal. With no goals, it takes the group's."""
    return query("matrix", starts=starts, goals=goals, **fields)


def assignment_query(starts: Iterable[_At], goals: Iterable[_At] = (), **fields: Any) -> Query:
    """A different goal for each start, at the least total cost."""
    return matrix_query(starts, goals, assign=True, omit_costs=True, **fields)


def steer_query(
    position: Position, velocity: Position, radius: float, goal: Position, **fields: Any
) -> Query:
    """Each of `obstacles` is `(position, velocity, radius)` too."""
    return query("steer", unit=(position, velocity, radius), goal=goal, **fields)


def mesh_path_query(start: Point, *goals: Point, **fields: Any) -> Query:
    return query("mesh_path", start=start, goals=goals, **fields)


def mesh_explain_query(start: Point, *goals: Point, omit_region: bool = False, **fields: Any) -> Query:
    message = mesh_path_query(start, *goals, **fields)
    message.explain.CopyFrom(ExplainQuery(mesh_path=message.mesh_path, omit_region=omit_region))
    return message


def mesh_nearest_query(position: Point, **fields: Any) -> Query:
    return query("mesh_nearest", position=position, **fields)


def mesh_height_query(position: Point, **fields: Any) -> Query:
    return query("mesh_height", position=position, **fields)


def mesh_raycast_query(start: Point, end: Point, **fields: Any) -> Query:
    return query("mesh_raycast", from_=start, to=end, **fields)


def mesh_reachable_query(start: Point, goal: Point, **fields: Any) -> Query:
    return query("mesh_reachable", start=start, goal=goal, **fields)


def mesh_random_point_query(start: Point, radius: float, seed: int, **fields: Any) -> Query:
    return query("mesh_random_point", start=start, radius=radius, seed=seed, **fields)


def mesh_validate_query(path: PathAnswer | Iterable[Point], **fields: Any) -> Query:
    if isinstance(path, PathAnswer):
        return mesh_validate_query(unpack_points(path.xyz), links=path.links, **fields)
    return query("mesh_validate", points=path, **fields)


def mesh_matrix_query(starts: Iterable[Point], goals: Iterable[Point], **fields: Any) -> Query:
    return query("mesh_matrix", starts=starts, goals=goals, **fields)


def mesh_assignment_query(starts: Iterable[Point], goals: Iterable[Point], **fields: Any) -> Query:
    return mesh_matrix_query(starts, goals, assign=True, omit_costs=True, **fields)


def path_group(map: str, start: _At, goal: _At, fields: dict[str, Any]) -> Group:
    """A group of one path query. Each field goes to whichever has it."""
    return group(map, path_query(start, goal, **_take_own(fields, PathQuery)), **fields)


def mesh_path_group(map: str, start: Point, goal: Point, fields: dict[str, Any]) -> Group:
    return group(map, mesh_path_query(start, goal, **_take_own(fields, MeshPathQuery)), **fields)


def _take_own(fields: dict[str, Any], kind: type[Message]) -> dict[str, Any]:
    """Removes the fields that a query of this kind has, and returns them."""
    own = [name for name in fields if field_of(kind.DESCRIPTOR, name) or name in ("id", "seeker")]
    return {name: fields.pop(name) for name in own}

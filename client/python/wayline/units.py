"""Many units at once: squads and plans on cells, and crowds of discs. See units.proto."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from .answers import crowd_velocities
from .cells import Cell, Place, Point, Position
from .requests import query
from .shorthand import build
from .v1.common_pb2 import Profile
from .v1.queries_pb2 import Query
from .v1.units_pb2 import CrowdAnswer

T = TypeVar("T")


@dataclass
class Unit:
    """A unit on cells. With no goal it stays, but steps aside for others unless it is `fixed`."""

    id: int
    cell: Cell | Place
    goal: Cell | Place | None = None
    _: KW_ONLY
    fixed: bool = False
    # These two default to the group's.
    size_cells: int = 0
    profile: Profile | Mapping[str, Any] | None = None
    # These two are for a squad only.
    ticks_per_step: int = 0
    priority: int = 0


@dataclass
class CrowdUnit:
    """A disc. Its positions are (x, y) in cells on a grid, and (x, y, z) on a mesh."""

    id: int
    position: Position | Point
    goal: Position | Point | None = None
    _: KW_ONLY
    radius: float
    max_speed: float
    # On a mesh, along x and z.
    velocity: Position = (0, 0)
    priority: int = 0
    floor: int = 0
    goal_floor: int = 0


def squad_query(seeker: str, units: Sequence[Unit], **fields: Any) -> Query:
    """One step for each unit. Use the same seeker on every tick."""
    return query(
        "squad",
        seeker=seeker,
        units=_grid_units(units),
        ids=[unit.id for unit in units],
        ticks_per_step=_optional(unit.ticks_per_step for unit in units),
        priorities=_optional(unit.priority for unit in units),
        **fields,
    )


def plan_query(units: Sequence[Unit], **fields: Any) -> Query:
    """A whole route for each unit. It takes `budget_ms` and `seed`."""
    if any(unit.ticks_per_step > 1 or unit.priority for unit in units):
        raise ValueError("the units of a plan have neither priorities nor ticks_per_step")
    return query("plan", units=_grid_units(units), **fields)


def crowd_query(seeker: str, seconds: float, units: Sequence[CrowdUnit], **fields: Any) -> Query:
    """A velocity for each disc, to hold for `seconds`. Use the same seeker on every tick."""
    positions = [unit.position for unit in units]
    goals = [unit.position if unit.goal is None else unit.goal for unit in units]
    lengths = {len(position) for position in positions + goals}
    if lengths not in (set(), {2}, {3}) or any(len(unit.velocity) != 2 for unit in units):
        raise ValueError("a crowd's positions are all (x, y) or all (x, y, z), and its velocities are pairs")
    axes = "xyz" if lengths == {3} else "xy"
    return query(
        "crowd",
        seeker=seeker,
        seconds=seconds,
        ids=[unit.id for unit in units],
        **{axes: _flat(positions), f"goals_{axes}": _flat(goals)},
        floors=_optional(unit.floor for unit in units),
        goals_floors=_optional(unit.goal_floor for unit in units),
        velocities=_flat(unit.velocity for unit in units),
        radii=[unit.radius for unit in units],
        max_speeds=[unit.max_speed for unit in units],
        priorities=_optional(unit.priority for unit in units),
        idle=_optional(unit.goal is None for unit in units),
        **fields,
    )


def move_units(units: Sequence[CrowdUnit], crowd: CrowdAnswer, seconds: float) -> None:
    """Plays a tick: each disc takes its velocity and moves, or goes to the far end of its link."""
    for index, (unit, (across, along)) in enumerate(zip(units, crowd_velocities(crowd), strict=True)):
        x, y = unit.position[0] + across * seconds, unit.position[-1] + along * seconds
        unit.position = (x, crowd.heights[index], y) if crowd.heights else (x, y)
        unit.velocity = across, along
    for link in crowd.links:
        unit = units[link.unit]
        if link.HasField("mesh_exit"):
            unit.position = link.mesh_exit.x, link.mesh_exit.y, link.mesh_exit.z
        else:
            unit.position, unit.floor = (link.exit.x, link.exit.y), link.exit_floor


def _grid_units(units: Sequence[Unit]) -> dict[str, Any]:
    profiles: list[Profile] = []

    def number_of(profile: Profile | Mapping[str, Any] | None) -> int:
        if profile is None:
            return 0
        message = profile if isinstance(profile, Profile) else build(Profile, profile)
        if message not in profiles:
            profiles.append(message)
        return profiles.index(message) + 1

    return {
        "cells": [unit.cell for unit in units],
        "goals": [unit.cell if unit.goal is None else unit.goal for unit in units],
        "idle": _optional(unit.goal is None for unit in units),
        "fixed": _optional(unit.fixed for unit in units),
        "sizes_cells": _optional(unit.size_cells for unit in units),
        "profile_numbers": _optional(number_of(unit.profile) for unit in units),
        "profiles": profiles,
    }


def _optional(values: Iterable[T]) -> list[T]:
    """A list that may stay empty while every unit has the default."""
    listed = list(values)
    return listed if any(listed) else []


def _flat(positions: Iterable[Sequence[float]]) -> list[float]:
    return [number for position in positions for number in position]

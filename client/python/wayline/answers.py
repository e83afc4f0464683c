"""Results, and the packed lists of their answers as plain values."""

import itertools

from .cells import Place, Point, Position, unpack_places, unpack_points
from .errors import WaylineError
from .v1.queries_pb2 import ExplainAnswer, MatrixAnswer, Result
from .v1.units_pb2 import CrowdAnswer, PlanAnswer


def checked(result: Result) -> Result:
    """Raises the result's error, if it is one."""
    if result.HasField("error"):
        raise WaylineError(result.error)
    return result


def matrix_rows(matrix: MatrixAnswer, goal_count: int) -> list[list[float]]:
    """A row of costs for each start, with infinity where there is no path."""
    return [matrix.costs[at:at + goal_count] for at in range(0, len(matrix.costs), goal_count)]


def plan_routes(plan: PlanAnswer) -> list[list[Place]]:
    """For each unit, its place at each tick from 0 until it arrives for good."""
    places = iter(unpack_places(plan.xy, plan.floors))
    return [list(itertools.islice(places, arrival + 1)) for arrival in plan.arrival_ticks]


def crowd_velocities(crowd: CrowdAnswer) -> list[Position]:
    """On a mesh, along x and z."""
    return list(zip(crowd.velocities[::2], crowd.velocities[1::2]))


def region_places(explanation: ExplainAnswer) -> list[Place]:
    """Every place that the unit can reach."""
    places = []
    for mask in explanation.region:
        rect, bits = mask.rect, mask.bits
        for index in range(rect.width * rect.height):
            if bits[index // 8] >> index % 8 & 1:
                places.append((rect.x + index % rect.width, rect.y + index // rect.width, rect.floor))
    return places


def region_polygons(explanation: ExplainAnswer) -> list[list[Point]]:
    """The same on a mesh, as polygons."""
    corners = iter(unpack_points(explanation.region_xyz))
    return [list(itertools.islice(corners, count)) for count in explanation.region_corner_counts]

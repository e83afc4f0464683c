"""Cells, paths and world positions."""

import math
from collections.abc import Iterable

from .v1.maps_pb2 import Layout
from .v1.queries_pb2 import PathAnswer

# (0, 0) is the top-left cell; x grows right and y down.
Cell = tuple[int, int]
# In the game's own units, by the map's placement.
Position = tuple[float, float]

# A position on a border belongs to the cell that begins there, also where division falls a hair
# short, as 0.3 / 0.1 does.
_ROUNDING_SLACK = 1e-9


def unpack_cells(xy: Iterable[int]) -> list[Cell]:
    """The cells of an `xy` field. Those of a path are its turning points, by default."""
    numbers = iter(xy)
    return list(zip(numbers, numbers))


def path_cells(path: PathAnswer) -> list[Cell]:
    """Every cell from the start, in either encoding. An any-angle leg gives those nearest its line."""
    points = unpack_cells(path.xy)
    cells = points[:1]
    for (x, y), (to_x, to_y) in zip(points, points[1:]):
        steps = max(abs(to_x - x), abs(to_y - y))
        for step in range(1, steps + 1):
            share = step / steps
            cells.append((x + _nearest(share * (to_x - x)), y + _nearest(share * (to_y - y))))
    return cells


def world_to_cell(layout: Layout, position: Position) -> Cell:
    """The cell that holds `position`, which may lie off the map."""
    placement = layout.placement
    size = placement.cell_size or 1
    column = math.floor((position[0] - placement.origin_x) / size + _ROUNDING_SLACK)
    row = math.floor((position[1] - placement.origin_y) / size + _ROUNDING_SLACK)
    return column, layout.height - 1 - row if placement.y_up else row


def cell_to_world(layout: Layout, cell: Cell) -> Position:
    """The centre of `cell`."""
    placement = layout.placement
    size = placement.cell_size or 1
    row = layout.height - 1 - cell[1] if placement.y_up else cell[1]
    return placement.origin_x + (cell[0] + 0.5) * size, placement.origin_y + (row + 0.5) * size


def world_waypoints(layout: Layout, path: PathAnswer) -> list[Position]:
    return [cell_to_world(layout, cell) for cell in unpack_cells(path.xy)]


def _nearest(value: float) -> int:
    """Halves round away from zero, as in the other clients."""
    return int(value + math.copysign(0.5, value))

"""Cells, paths and world positions."""

import itertools
import math
import sys
from collections.abc import Iterable, Iterator

from . import hexes
from .v1.maps_pb2 import Layout
from .v1.queries_pb2 import PathAnswer

# (0, 0) is the top-left cell; x grows right and y down. On hexes they are the column and the row.
Cell = tuple[int, int]
# A cell and its floor.
Place = tuple[int, int, int]
# In the game's own units, by the map's placement.
Position = tuple[float, float]
# On a mesh, in the world's units. Y is up.
Point = tuple[float, float, float]
# As (x, y, width, height), perhaps with a floor. A cell or a place stands for itself.
Rect = Cell | Place | tuple[int, int, int, int] | tuple[int, int, int, int, int]

# In cell sizes: from a hex's centre to a corner, and from one row or column of hexes to the next.
_HEX_RADIUS = 1 / math.sqrt(3)
_HEX_PITCH = 1.5 * _HEX_RADIUS
# Moves a line that runs along the edges of hexes off them, so that it keeps to one side.
_NUDGE = 1e-7


def unpack_cells(xy: Iterable[int]) -> list[Cell]:
    """The cells of an `xy` field. Those of a path are its turning points, by default."""
    numbers = iter(xy)
    return list(zip(numbers, numbers))


def unpack_places(xy: Iterable[int], floors: Iterable[int]) -> list[Place]:
    """The same, with the `floors` field beside it."""
    each_floor = itertools.chain(floors, itertools.repeat(0))
    return [(x, y, floor) for (x, y), floor in zip(unpack_cells(xy), each_floor)]


def unpack_points(xyz: Iterable[float]) -> list[Point]:
    """The points of an `xyz` field, such as a path on a mesh."""
    numbers = iter(xyz)
    return list(zip(numbers, numbers, numbers))


def path_cells(path: PathAnswer, layout: Layout | None = None) -> list[Cell]:
    """As `path_places`, for a map of one floor."""
    return [(x, y) for x, y, _ in path_places(path, layout)]


def path_places(path: PathAnswer, layout: Layout | None = None) -> list[Place]:
    """Every place from the start, in either encoding. On hexes it needs the layout.

    An any-angle leg gives the cells nearest its line, and a link its two ends and nothing between.
    """
    return [place for place, _ in path_steps(path, layout)]


def path_steps(path: PathAnswer, layout: Layout | None = None) -> list[tuple[Place, str | None]]:
    """As `path_places`, each with the name of the link that leads there, if one does."""
    points = unpack_places(path.xy, path.floors)
    links = {link.index: link.name for link in path.links}
    topology = layout.topology if layout is not None else 0
    steps: list[tuple[Place, str | None]] = [(start, None) for start in points[:1]]
    for leg, (start, end) in enumerate(zip(points, points[1:])):
        if leg in links:
            steps.append((end, links[leg]))
        else:
            line = _hex_line(topology, start, end) if hexes.is_hex(topology) else _square_line(start, end)
            steps.extend(((x, y, end[2]), None) for x, y in line)
    return steps


def world_to_cell(layout: Layout, position: Position) -> Cell:
    """The cell that holds `position`, which may lie off the map.

    Hexes are regular, a cell size from centre to centre, and the origin is a corner of the box round them.
    """
    placement = layout.placement
    size = placement.cell_size or 1
    if hexes.is_hex(layout.topology):
        x, y = (position[0] - placement.origin_x) / size, (position[1] - placement.origin_y) / size
        return _hex_at(layout.topology, x, _grid_height(layout) - y if placement.y_up else y)
    column = _whole_cells(position[0], placement.origin_x, size)
    row = _whole_cells(position[1], placement.origin_y, size)
    return column, layout.height - 1 - row if placement.y_up else row


def cell_to_world(layout: Layout, cell: Cell | Place) -> Position:
    """The centre of `cell`."""
    placement = layout.placement
    size = placement.cell_size or 1
    on_hexes = hexes.is_hex(layout.topology)
    x, y = _hex_centre(layout.topology, cell) if on_hexes else (cell[0] + 0.5, cell[1] + 0.5)
    if placement.y_up:
        y = _grid_height(layout) - y
    return placement.origin_x + x * size, placement.origin_y + y * size


def world_waypoints(layout: Layout, path: PathAnswer) -> list[Position]:
    return [cell_to_world(layout, cell) for cell in unpack_cells(path.xy)]


def _square_line(start: Place, end: Place) -> Iterator[Cell]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    for step in range(1, steps + 1):
        share = step / steps
        yield start[0] + _nearest(share * dx), start[1] + _nearest(share * dy)


def _hex_line(topology: int, start: Place, end: Place) -> Iterator[Cell]:
    (q, r), (end_q, end_r) = hexes.to_axial(topology, start), hexes.to_axial(topology, end)
    steps = hexes.hex_distance(topology, start, end)
    for step in range(1, steps + 1):
        share = step / steps
        nearest = hexes.nearest_hex(q + share * (end_q - q) + _NUDGE, r + share * (end_r - r) + 2 * _NUDGE)
        yield hexes.to_offset(topology, nearest)


def _nearest(value: float) -> int:
    """Halves round away from zero, as in the other clients."""
    return int(value + math.copysign(0.5, value))


def _whole_cells(position: float, origin: float, size: float) -> int:
    """A position on a border belongs to the cell that begins there.

    That holds also where arithmetic falls a hair short, as 0.3 / 0.1 does. The hair grows with the
    numbers, since floats lie further apart far from 0.
    """
    rounding = 2 * sys.float_info.epsilon * (abs(position) + abs(origin))
    return math.floor((position - origin) / size + min(max(rounding / size, 1e-9), 0.25))


# What follows is in cell sizes, from the top left of the box round the grid.


def _grid_height(layout: Layout) -> float:
    if hexes.has_shifted_rows(layout.topology):
        return (int(layout.height) - 1) * _HEX_PITCH + 2 * _HEX_RADIUS
    return int(layout.height) + (0.5 if hexes.is_hex(layout.topology) else 0)


def _first_hex_centre(topology: int) -> Position:
    along = 1 if hexes.shifts_even_lines(topology) else 0.5
    return (along, _HEX_RADIUS) if hexes.has_shifted_rows(topology) else (_HEX_RADIUS, along)


def _hex_centre(topology: int, cell: Cell | Place) -> Position:
    (q, r), (x, y) = hexes.to_axial(topology, cell), _first_hex_centre(topology)
    if hexes.has_shifted_rows(topology):
        return x + q + r / 2, y + r * _HEX_PITCH
    return x + q * _HEX_PITCH, y + r + q / 2


def _hex_at(topology: int, x: float, y: float) -> Cell:
    first_x, first_y = _first_hex_centre(topology)
    x, y = x - first_x, y - first_y
    if hexes.has_shifted_rows(topology):
        return hexes.to_offset(topology, hexes.nearest_hex(x - y / _HEX_PITCH / 2, y / _HEX_PITCH))
    return hexes.to_offset(topology, hexes.nearest_hex(x / _HEX_PITCH, y - x / _HEX_PITCH / 2))

"""Hex grids. A cell holds the column and the row that an editor shows: its offset coordinates.

Geometry is simpler in axial ones. All of this holds for negative cells too.
"""

import math

from .v1 import maps_pb2 as maps

# (q, r). In the "-r" layouts r is the row; in the "-q" layouts q is the column.
Axial = tuple[int, int]
# A column and a row, and perhaps a floor.
_Offset = tuple[int, int] | tuple[int, int, int]

_AXIAL_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def is_hex(topology: int) -> bool:
    return has_shifted_rows(topology) or topology in (maps.TOPOLOGY_HEX_ODD_Q, maps.TOPOLOGY_HEX_EVEN_Q)


def has_shifted_rows(topology: int) -> bool:
    """Whether the hexes are pointed at the top. Otherwise they are flat there, and columns are shifted."""
    return topology in (maps.TOPOLOGY_HEX_ODD_R, maps.TOPOLOGY_HEX_EVEN_R)


def shifts_even_lines(topology: int) -> bool:
    return topology in (maps.TOPOLOGY_HEX_EVEN_R, maps.TOPOLOGY_HEX_EVEN_Q)


def to_axial(topology: int, cell: _Offset) -> Axial:
    x, y = cell[0], cell[1]
    return (x - _lag(topology, y), y) if has_shifted_rows(topology) else (x, y - _lag(topology, x))


def to_offset(topology: int, hex: Axial) -> tuple[int, int]:
    q, r = hex
    return (q + _lag(topology, r), r) if has_shifted_rows(topology) else (q, r + _lag(topology, q))


def nearest_hex(q: float, r: float) -> Axial:
    """The hex that holds a point given in fractional axial coordinates."""
    # With s = -q - r, the three must still sum to 0 once rounded: the one that moved most gives way.
    s = -q - r
    whole_q, whole_r, whole_s = (math.floor(value + 0.5) for value in (q, r, s))
    q_moved, r_moved, s_moved = abs(whole_q - q), abs(whole_r - r), abs(whole_s - s)
    if q_moved > r_moved and q_moved > s_moved:
        return -whole_r - whole_s, whole_r
    return whole_q, -whole_q - whole_s if r_moved > s_moved else whole_r


def hex_distance(topology: int, start: _Offset, end: _Offset) -> int:
    """In steps, over open ground and whatever the floors."""
    (start_q, start_r), (end_q, end_r) = to_axial(topology, start), to_axial(topology, end)
    q, r = end_q - start_q, end_r - start_r
    return max(abs(q), abs(r), abs(q + r))


def hex_neighbours(topology: int, cell: _Offset) -> list[tuple[int, int]]:
    """In order round the cell."""
    q, r = to_axial(topology, cell)
    return [to_offset(topology, (q + step_q, r + step_r)) for step_q, step_r in _AXIAL_STEPS]


def _lag(topology: int, line: int) -> int:
    """By how many hexes the axial coordinate along a row or column lags the offset one."""
    if not is_hex(topology):
        raise ValueError("only a grid of hexes has axial coordinates")
    return (line + shifts_even_lines(topology)) // 2

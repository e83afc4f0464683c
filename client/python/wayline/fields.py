"""Flow fields as flat buffers."""

import sys
from array import array
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from .cells import Cell, Place
from .v1.paths_pb2 import FieldLink, GetFlowFieldResponse

_STEPS = ((0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def step_of(direction: int) -> Cell:
    """What a field's direction adds to x and y: (0, 0) at a goal and where there is no way."""
    return _STEPS[direction] if 0 <= direction < len(_STEPS) else (0, 0)


@dataclass(frozen=True)
class CompactField:
    """Positions lie row by row from (x, y), and floor by floor. Both buffers suit `numpy.frombuffer`."""

    # A byte of `directions` is one of these, or a Direction of 1 to 8.
    AT_GOAL: ClassVar[int] = 0
    BY_LINK: ClassVar[int] = 9
    NO_WAY: ClassVar[int] = 255

    map_uid: int
    map_version: int
    x: int
    y: int
    width: int
    height: int
    directions: bytes
    costs: "array[float]"  # Of 32 bits each. Empty unless they were asked for.
    links: list[FieldLink]
    floor: int = 0  # The first one that was sent.

    def index_of(self, position: Cell | Place) -> int | None:
        """Where a position is in the buffers, if it was sent."""
        x, y, floor = (*position, 0)[:3]
        x, y, floor = x - self.x, y - self.y, floor - self.floor
        index = (floor * self.height + y) * self.width + x
        sent = 0 <= x < self.width and 0 <= y < self.height and 0 <= index < len(self.directions)
        return index if sent else None

    def next(self, position: Cell | Place) -> Place | None:
        """Where to go from there: the same place at a goal, the far end of a link, or None with no way."""
        index = self.index_of(position)
        if index is None or self.directions[index] == self.NO_WAY:
            return None
        x, y, floor = (*position, 0)[:3]
        if self.directions[index] == self.BY_LINK:
            return self._link_ends[x, y, floor]
        dx, dy = step_of(self.directions[index])
        return x + dx, y + dy, floor

    @cached_property
    def _link_ends(self) -> dict[Place, Place]:
        ends = ((getattr(link, "from"), link.to) for link in self.links)
        return {(start.x, start.y, start.floor): (end.x, end.y, end.floor) for start, end in ends}


def compact_field(field: GetFlowFieldResponse, floor: int) -> CompactField:
    costs = array("f", b"".join(field.cost_floats))
    if sys.byteorder == "big":
        costs.byteswap()
    place = (field.x, field.y, field.width, field.height)
    directions, links = b"".join(field.direction_bytes), list(field.links)
    return CompactField(field.map_uid, field.map_version, *place, directions, costs, links, floor)

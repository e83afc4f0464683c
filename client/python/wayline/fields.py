"""Flow fields as flat buffers."""

import sys
from array import array
from dataclasses import dataclass
from typing import ClassVar

from .v1.paths_pb2 import FieldLink, GetFlowFieldResponse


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


def compact_field(field: GetFlowFieldResponse) -> CompactField:
    costs = array("f", b"".join(field.cost_floats))
    if sys.byteorder == "big":
        costs.byteswap()
    place = (field.x, field.y, field.width, field.height)
    directions = b"".join(field.direction_bytes)
    return CompactField(field.map_uid, field.map_version, *place, directions, costs, list(field.links))

"""A client of the Wayline pathfinding service.

Requests and results are the messages of `wayline.v1`; the proto files document every field.
"""

from .cells import (
    Cell,
    Place,
    Position,
    cell_to_world,
    path_cells,
    path_places,
    unpack_cells,
    unpack_places,
    world_to_cell,
    world_waypoints,
)
from .client import Client
from .errors import WaylineError
from .fields import CompactField
from .hexes import Axial, hex_distance, hex_neighbours, is_hex, to_axial, to_offset
from .options import GRID_FEATURES, Options
from .requests import layout_of_floors, layout_of_rows, make_link, path_query

__all__ = [
    "Axial",
    "Cell",
    "Client",
    "CompactField",
    "GRID_FEATURES",
    "Options",
    "Place",
    "Position",
    "WaylineError",
    "cell_to_world",
    "hex_distance",
    "hex_neighbours",
    "is_hex",
    "layout_of_floors",
    "layout_of_rows",
    "make_link",
    "path_cells",
    "path_places",
    "path_query",
    "to_axial",
    "to_offset",
    "unpack_cells",
    "unpack_places",
    "world_to_cell",
    "world_waypoints",
]

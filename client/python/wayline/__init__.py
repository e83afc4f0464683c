"""A client of the Wayline pathfinding service.

Requests and results are the messages of `wayline.v1`; the proto files document every field.
"""

from .cells import Cell, Position, cell_to_world, path_cells, unpack_cells, world_to_cell, world_waypoints
from .client import Client
from .errors import WaylineError
from .options import Options
from .requests import layout_of_rows, path_query

__all__ = [
    "Cell",
    "Client",
    "Options",
    "Position",
    "WaylineError",
    "cell_to_world",
    "layout_of_rows",
    "path_cells",
    "path_query",
    "unpack_cells",
    "world_to_cell",
    "world_waypoints",
]

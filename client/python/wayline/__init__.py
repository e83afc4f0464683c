"""A client of the Wayline pathfinding service.

Requests and results are the messages of `wayline.v1`; the proto files document every field.
`wayline.shorthand` says which plain values may stand for them.
"""

from .aio import AsyncClient, AsyncLiveMap, AsyncWatch
from .answers import checked, crowd_velocities, matrix_rows, plan_routes, region_places, region_polygons
from .cells import (
    Cell, Place, Point, Position, Rect, cell_to_world, path_cells, path_places, path_steps, unpack_cells,
    unpack_places, unpack_points, world_to_cell, world_waypoints,
)
from .client import Client
from .drawings import layout_of_floors, layout_of_polygons, layout_of_rows
from .edits import (
    make_link, paint, place_box, place_cylinder, place_hazard, place_link, place_mesh_link, place_obstacle,
    remove_link, remove_obstacle,
)
from .errors import WaylineError
from .fields import CompactField, step_of
from .hexes import Axial, hex_distance, hex_neighbours, is_hex, nearest_hex, to_axial, to_offset
from .map_data import MapData, MapParts
from .options import GRID_FEATURES, MESH_FEATURES, Options, features_known_to, features_needed_by
from .requests import (
    area_query, assignment_query, explain_query, flee_query, group, intercept_query, matrix_query,
    mesh_assignment_query, mesh_explain_query, mesh_height_query, mesh_matrix_query, mesh_nearest_query,
    mesh_path_query, mesh_random_point_query, mesh_raycast_query, mesh_reachable_query, mesh_validate_query,
    path_query, query, random_cell_query, reachable_query, sight_query, steer_query, validate_query,
)
from .units import CrowdUnit, Unit, crowd_query, move_units, plan_query, squad_query
from .watch import LiveMap, Watch

__all__ = [
    "AsyncClient", "AsyncLiveMap", "AsyncWatch", "Axial", "Cell", "Client", "CompactField", "CrowdUnit",
    "GRID_FEATURES", "LiveMap", "MESH_FEATURES", "MapData", "MapParts", "Options", "Place", "Point",
    "Position", "Rect", "Unit", "Watch", "WaylineError", "area_query", "assignment_query", "cell_to_world",
    "checked", "crowd_query", "crowd_velocities", "explain_query", "features_known_to",
    "features_needed_by", "flee_query", "group", "hex_distance", "hex_neighbours", "intercept_query",
    "is_hex", "layout_of_floors", "layout_of_polygons", "layout_of_rows", "make_link", "matrix_query",
    "matrix_rows", "mesh_assignment_query", "mesh_explain_query", "mesh_height_query", "mesh_matrix_query",
    "mesh_nearest_query", "mesh_path_query", "mesh_random_point_query", "mesh_raycast_query",
    "mesh_reachable_query", "mesh_validate_query", "move_units", "nearest_hex", "paint", "path_cells",
    "path_places", "path_query", "path_steps", "place_box", "place_cylinder", "place_hazard", "place_link",
    "place_mesh_link", "place_obstacle", "plan_query", "plan_routes", "query", "random_cell_query",
    "reachable_query", "region_places", "region_polygons", "remove_link", "remove_obstacle", "sight_query",
    "squad_query", "steer_query", "step_of", "to_axial", "to_offset", "unpack_cells", "unpack_places",
    "unpack_points", "validate_query", "world_to_cell", "world_waypoints",
]

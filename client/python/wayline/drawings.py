"""Maps that a program writes out: rows of text, or polygons."""

from collections.abc import Iterable, Sequence

from .cells import Point
from .v1.maps_pb2 import TOPOLOGY_MESH, Layout, Terrain
from .v1.meshes_pb2 import MeshChunk


def layout_of_polygons(
    polygons: Sequence[Sequence[Point]], terrains: Iterable[Terrain] = (), symbols: Sequence[str] = ()
) -> tuple[Layout, MeshChunk]:
    """A mesh of convex polygons. `symbols` gives each its terrain, which is otherwise "."."""
    legend = _legend(terrains)
    ids = {symbol: index for index, symbol in enumerate(legend)}
    if symbols and len(symbols) != len(polygons):
        raise ValueError(f"there are {len(polygons)} polygons, but {len(symbols)} symbols")
    if unknown := set(symbols) - ids.keys():
        raise ValueError(f"a polygon has the symbol {min(unknown)!r}; give it a terrain")
    numbers: dict[Point, int] = {}
    corners = [numbers.setdefault((x, y, z), len(numbers)) for polygon in polygons for x, y, z in polygon]
    return Layout(topology=TOPOLOGY_MESH, legend=legend.values()), MeshChunk(
        vertices_xyz=[coordinate for vertex in numbers for coordinate in vertex],
        corner_counts=map(len, polygons),
        corners=corners,
        terrains=[ids[symbol] for symbol in symbols or "." * len(polygons)],
    )


def layout_of_floors(
    floors: Sequence[Sequence[str]], terrains: Iterable[Terrain] = ()
) -> tuple[Layout, bytes]:
    """As `layout_of_rows`, with the rows of each floor from 0."""
    terrains = list(terrains)
    grids = [layout_of_rows(rows, terrains) for rows in floors]
    if not grids:
        raise ValueError("a map needs at least one floor")
    layout = grids[0][0]
    for floor, (other, _) in enumerate(grids):
        if other != layout:
            sizes = f"{other.width} x {other.height}, but floor 0 is {layout.width} x {layout.height}"
            raise ValueError(f"floor {floor} is {sizes}")
    layout.floors = len(grids)
    return layout, b"".join(cells for _, cells in grids)


def layout_of_rows(rows: Sequence[str], terrains: Iterable[Terrain] = ()) -> tuple[Layout, bytes]:
    """The layout and cells of a map drawn in "." (open), "#" (blocked) and the terrains' symbols."""
    if isinstance(rows, str) or not rows:
        raise ValueError("a map is a list of rows, and needs at least one")
    legend = _legend(terrains)
    ids = {symbol: index for index, symbol in enumerate(legend)}
    width = len(rows[0])
    for y, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"row {y} has {len(row)} cells, but row 0 has {width}")
        if unknown := set(row) - ids.keys():
            raise ValueError(f"row {y} has the symbol {min(unknown)!r}; give it a terrain")
    cells = bytes(ids[symbol] for row in rows for symbol in row)
    return Layout(width=width, height=len(rows), legend=legend.values()), cells


def _legend(terrains: Iterable[Terrain]) -> dict[str, Terrain]:
    legend = {".": Terrain(symbol=".", cost=1), "#": Terrain(symbol="#", blocked=True)}
    legend.update((terrain.symbol, terrain) for terrain in terrains)
    return legend

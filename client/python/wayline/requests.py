"""Shorthand for the common requests."""

from collections.abc import Iterable, Sequence

from .cells import Cell, Place
from .v1 import common_pb2
from .v1.maps_pb2 import Layout, Link, Terrain
from .v1.queries_pb2 import PathQuery, Query


def path_query(
    start: Cell | Place, *goals: Cell | Place, id: int = 0, range_cells: float = 0, seeker: str = ""
) -> Query:
    """A query for the way to whichever goal is cheapest."""
    path = PathQuery(start=_cell_message(start), goals=map(_cell_message, goals), range_cells=range_cells)
    return Query(id=id, seeker=seeker, path=path)


def make_link(
    name: str,
    start: Cell | Place,
    end: Cell | Place,
    *,
    cost: float = 1,
    two_way: bool = False,
    kind: str = "",
) -> Link:
    """For `put_map`, or for an edit's `place_link`."""
    link = Link(name=name, to=_cell_message(end), cost=cost, two_way=two_way, kind=kind)
    getattr(link, "from").CopyFrom(_cell_message(start))
    return link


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
    legend = {".": Terrain(symbol=".", cost=1), "#": Terrain(symbol="#", blocked=True)}
    legend.update((terrain.symbol, terrain) for terrain in terrains)
    ids = {symbol: index for index, symbol in enumerate(legend)}
    width = len(rows[0])
    for y, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"row {y} has {len(row)} cells, but row 0 has {width}")
        if unknown := set(row) - ids.keys():
            raise ValueError(f"row {y} has the symbol {min(unknown)!r}; give it a terrain")
    cells = bytes(ids[symbol] for row in rows for symbol in row)
    return Layout(width=width, height=len(rows), legend=legend.values()), cells


def _cell_message(cell: Cell | Place) -> common_pb2.Cell:
    x, y, *floor = cell
    if len(floor) > 1:
        raise ValueError(f"{cell} is neither (x, y) nor (x, y, floor)")
    return common_pb2.Cell(x=x, y=y, floor=floor[0] if floor else 0)

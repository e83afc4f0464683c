"""Shorthand for the common requests."""

from collections.abc import Iterable, Sequence

from .cells import Cell
from .v1 import common_pb2
from .v1.maps_pb2 import Layout, Terrain
from .v1.queries_pb2 import PathQuery, Query


def path_query(start: Cell, *goals: Cell, id: int = 0, range_cells: float = 0, seeker: str = "") -> Query:
    """A query for the way to whichever goal is cheapest."""
    start_cell, *goal_cells = (common_pb2.Cell(x=x, y=y) for x, y in (start, *goals))
    path = PathQuery(start=start_cell, goals=goal_cells, range_cells=range_cells)
    return Query(id=id, seeker=seeker, path=path)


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

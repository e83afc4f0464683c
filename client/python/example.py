#!/usr/bin/env python3
"""Puts a map on the server in $WAYLINE_SERVER, sends one tick's batch, and shuts a door."""

import sys
import uuid

import wayline
from wayline.v1 import common_pb2 as common
from wayline.v1 import maps_pb2 as maps
from wayline.v1.paths_pb2 import Batch, Group
from wayline.v1.queries_pb2 import OUTCOME_FOUND, Reason

ROWS = [
    "....#....",
    "....#....",
    ".........",
    "....#....",
]
GUARDS = {7: (0, 0), 8: (1, 3)}
PLAYER = (8, 0)


def main(client: wayline.Client) -> None:
    name = f"keep-{uuid.uuid4()}"
    client.put_map(name, *wayline.layout_of_rows(ROWS), ephemeral=True)

    queries = [wayline.path_query(cell, PLAYER, id=guard) for guard, cell in GUARDS.items()]
    pending = client.submit(Batch(timeout_ms=5000, groups=[Group(map=name, queries=queries)]))
    # A game would go on with its tick, and ask `pending.done()` on the next one.
    for result in pending.result():
        if result.HasField("error"):
            raise wayline.WaylineError(result.error)
        print(f"guard {result.id}: cost {result.path.cost:.2f} by {wayline.unpack_cells(result.path.xy)}")

    door = maps.Obstacle(name="door", rects=[common.Rect(x=4, y=2, width=1, height=1)])
    client.edit_map(maps.EditMapRequest(name=name, changes=[maps.Change(place_obstacle=door)]))
    path = client.find_path(name, GUARDS[7], PLAYER)
    client.delete_map(name)
    if path.outcome == OUTCOME_FOUND:
        sys.exit("a guard walked through the door")
    print(f"with the door shut: {Reason.Name(path.reason)}")


if __name__ == "__main__":
    try:
        with wayline.Client() as connection:
            main(connection)
    except wayline.WaylineError as error:
        sys.exit(f"{error.reason}: {error}")

#!/usr/bin/env python3
"""A small game on the server in $WAYLINE_SERVER: a door shuts, and two guards then trade posts through it."""

import sys
import uuid

import wayline

ROWS = [
    "....#....",
    "....#....",
    ".........",
    "....#....",
]
WEST, EAST, DOOR = (0, 0), (8, 0), (4, 2)


def play(client: wayline.Client, keep: str) -> None:
    print(f"the way east costs {client.find_path(keep, WEST, EAST).cost:.2f}")

    with client.live_map(keep) as copy:
        copy.wait_for(client.edit(keep, wayline.place_obstacle("door", DOOR)).version)
        print(f"the door is {'open' if copy.is_open(DOOR) else 'shut'}")
    why = client.ask(keep, wayline.explain_query(WEST, EAST)).explain
    print(f"in the way: {why.obstacles[0]}")
    client.edit(keep, wayline.remove_obstacle("door"))

    guards = [wayline.Unit(1, WEST, goal=EAST), wayline.Unit(2, EAST, goal=WEST)]
    for _ in range(100):
        # A game would `submit` all of a tick's queries, and take the results on the next tick.
        step = client.ask(keep, wayline.squad_query("guards", guards)).squad
        for guard, cell in zip(guards, wayline.unpack_cells(step.xy)):
            guard.cell = cell
        if all(guard.cell == guard.goal for guard in guards):
            break
    for guard in guards:
        print(f"guard {guard.id} is at {guard.cell[0]},{guard.cell[1]}")


if __name__ == "__main__":
    try:
        with wayline.Client() as connection:
            name = f"keep-{uuid.uuid4()}"
            connection.put_map(name, *wayline.layout_of_rows(ROWS), ephemeral=True)
            play(connection, name)
            connection.delete_map(name)
    except wayline.WaylineError as error:
        sys.exit(f"{error.reason}: {error}")

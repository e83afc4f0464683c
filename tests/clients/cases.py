"""The cases that every client must answer alike. run.py plays them, and says what each call means."""

from math import inf

from steps import (
    ANY, Json, Step, ask, at, connect, cost, do, edit, error, message, put, query, rect, submit, xy, xyz,
)

LINKS, FLOORS, HEXES, MESHES = 1, 2, 3, 4
HEX_LAYOUTS = ("TOPOLOGY_HEX_ODD_R", "TOPOLOGY_HEX_EVEN_R", "TOPOLOGY_HEX_ODD_Q", "TOPOLOGY_HEX_EVEN_Q")


def square(x: float, z: float, height: float = 0) -> Json:
    return [xyz(x, height, z), xyz(x, height, z + 10), xyz(x + 10, height, z + 10), xyz(x + 10, height, z)]


def walked(*cells: Json) -> Json:
    return [{"cell": cell, "link": None} for cell in cells]


ROOM = [".#.",
        ".~."]
WEST, WALL, EAST = at(0, 0), at(1, 0), at(2, 0)
ACROSS = query("path_query", WEST, [EAST])
HUNT = query("path_query", WEST, [EAST], seeker="wolf")
LANE = ["......"]
# An L, and an island.
HALLS = [square(0, 0), square(10, 0), square(10, 10), square(40, 0, height=2)]
HALL, CORNER_HALL, ISLAND = xyz(7, 0, 6), xyz(13, 0, 14), xyz(45, 2, 5)
ROUND_THE_CORNER = query("mesh_path_query", xyz(6, 0, 7), [CORNER_HALL])

QUERIES: dict[str, list[Step]] = {
    "results come in order, with the caller's ids": [
        put("room", ROOM, expect={"name": "room", "version": 1, "blockedCells": 1}),
        ask("room",
            (query("path_query", WEST, [EAST], id="7"), {"id": 7, "path": {"xy": [0, 0, 0, 1, 2, 1, 2, 0]}}),
            (query("path_query", WEST, [WALL], id="7"), {"id": 7, "path": {"reason": "REASON_GOAL_BLOCKED"}}),
            (query("area_query", WEST, -1, id=str(2**63)), {"id": 2**63, **error("invalid")})),
        ask("nowhere", (ACROSS, error("not_found"))),
    ],
    "each query on a grid": [
        put("room", ROOM),
        ask("room",
            (query("path_query", WEST, [EAST, at(1, 1)]), {"path": {"cost": 4, "goalIndex": 1}}),
            (query("sight_query", WEST, EAST), {"sight": {"clear": None, "blocker": {"x": 1}}}),
            (query("reachable_query", WEST, EAST), {"reachable": {"reachable": True}}),
            (query("area_query", WEST, 4), {"area": {"xy": [0, 0, 0, 1, 1, 1], "costs": [0, 1, 4]}}),
            (query("random_cell_query", at(2, 1), 0.5, 9), {"randomCell": {"cell": {"x": 2, "y": 1}}}),
            (query("flee_query", WEST, [WEST], 2.1), cost(5)),
            (query("validate_query", [WEST, at(0, 1), at(2, 1)]), {"validate": {"valid": True, "cost": 5}}),
            (query("validate_query", [WEST, EAST]), {"validate": {"valid": None}}),
            (query("matrix_query", [WEST, EAST], [EAST, WALL]), {"matrix": {"costs": [6, inf, 0, inf]}}),
            (query("assignment_query", [WEST, EAST], [at(2, 1), at(0, 1)]),
             {"matrix": {"assignment": [1, 0], "costs": None}})),
        put("lane", LANE),
        ask("lane",
            (query("intercept_query", at(0, 0), [at(5, 0), at(0, 0)], 4, 1),
             {"path": {"meetCell": {"x": 4}}})),
        ask("", (query("steer_query", xy(1, 1), xy(0, 1), 0.4, xy(1, 9)), {"steer": {"heading": {"y": 1}}})),
    ],
    "floors and links are for a client that opts in": [
        connect(LINKS, FLOORS),
        put("house", ["..."], ["..#"]),
        edit("house", ["place_link", "stairs", EAST, at(0, 0, 1), 5], ["paint", rect(2, 0, floor=1), "~"]),
        ask("house",
            (query("path_query", WEST, [at(2, 0, 1)]), {"path": {"cost": 11, "links": [{"name": "stairs"}]}}),
            (query("matrix_query", [WEST, at(1, 0, 1)], [at(0, 0, 1)]), {"matrix": {"costs": [7, 1]}}),
            (query("validate_answer_query", message(
                "PathAnswer", xy=[2, 0, 0, 0], floors=[0, 1], links=[{"name": "stairs"}])),
             {"validate": {"cost": 5}})),
        (["field", "house", [at(1, 0, 1)], [WEST, EAST, at(1, 0, 1), at(3, 0)]],
         {"costs": [8, 7, 6, 1, 0, 1], "next": [at(1, 0), at(0, 0, 1), at(1, 0, 1), None]}),
        (["list_links", "house"], ["stairs"]),
        edit("house", ["remove_link", "stairs"]),
        (["list_links", "house"], []),
        connect(),
        ask("house", (ACROSS, error("unsupported"))),
    ],
    "hexes": [
        connect(HEXES),
        put("hive", ["...", "...", "..."], topology=HEX_LAYOUTS[0]),
        ask("hive", (query("path_query", WEST, [at(1, 2)]), cost(2))),
    ],
    "a squad, a plan and a crowd": [
        put("lane", LANE),
        ask("lane", (
            query("squad_query", "reds", [
                {"id": 1, "cell": at(0, 0), "goal": at(2, 0), "priority": 2},
                {"id": 2, "cell": at(5, 0), "fixed": True},
                {"id": 2, "cell": at(4, 0)},
            ]),
            {"squad": {"xy": [1, 0, 5, 0, 4, 0],
                       "faults": [{"unit": 2, "reason": "UNIT_REASON_REPEATED_ID"}]}},
        ), (
            query("plan_query", [{"cell": at(0, 0), "goal": at(2, 0)}, {"cell": at(5, 0)}]),
            {"plan": {"outcome": "PLAN_OUTCOME_FOUND", "arrivalTicks": [2, 0],
                      "xy": [0, 0, 1, 0, 2, 0, 5, 0]}},
        ), (
            query("plan_query", [{"cell": at(0, 0), "goal": at(2, 0), "size_cells": 2}]),
            {"plan": {"faults": [{"unit": None}]}},
        ), (
            query("crowd_query", "blues", 0.1, [
                {"id": 1, "position": xy(0.5, 0.5), "goal": xy(3.5, 0.5), "velocity": xy(2, 0),
                 "radius": 0.25, "max_speed": 2},
                {"id": 2, "position": xy(5.5, 0.5), "radius": 0.25, "max_speed": 2},
            ]),
            {"crowd": {"states": ["DISC_STATE_MOVING", "DISC_STATE_IDLE"], "faults": None}},
        )),
        (["list_seekers", "lane"], ["blues", "reds"]),
        (["release_seekers", "lane", ["reds", "greens"]], 1),
        (["release_all_seekers", "lane"], 1),
    ],
    "an explanation": [
        put("room", ROOM),
        edit("room", ["place_obstacle", "cart", [rect(1, 1)]]),
        ask("room",
            (query("explain_query", WEST, [EAST]), {"explain": {"obstacles": ["cart"], "regionCells": 2}})),
    ],
    "each query and edit on a mesh": [
        connect(LINKS, MESHES),
        (["put_mesh", "halls", HALLS], {"layout": {"mesh": {"polygons": 4, "vertices": 12}}}),
        ask("halls",
            (ROUND_THE_CORNER, {"path": {"cost": 10, "xyz": [6, 0, 7, 10, 0, 10, 13, 0, 14]}}),
            (query("mesh_nearest_query", xyz(-1, 0, 5)), {"meshPoint": {"point": {"z": 5}}}),
            (query("mesh_height_query", xyz(45, 9, 5)), {"meshPoint": {"point": ISLAND}}),
            (query("mesh_raycast_query", HALL, xyz(7, 0, 14)), {"meshRaycast": {"fraction": 0.5}}),
            (query("mesh_reachable_query", HALL, ISLAND), {"reachable": {"reason": "REASON_UNREACHABLE"}}),
            (query("mesh_random_point_query", ISLAND, 3, 1), {"meshPoint": {"point": {"y": 2}}}),
            (query("mesh_validate_query", [HALL, xyz(17, 0, 6)]),
             {"meshValidate": {"valid": True, "cost": 10}}),
            (query("mesh_matrix_query", [HALL], [xyz(17, 0, 6), ISLAND]), {"matrix": {"costs": [10, inf]}}),
            (query("mesh_assignment_query", [HALL, ISLAND], [ISLAND, HALL]),
             {"matrix": {"assignment": [1, 0]}}),
            (query("mesh_crowd_query", "bats", 0.1, [
                {"id": 1, "position": ISLAND, "goal": xyz(48, 2, 5), "radius": 0.5, "max_speed": 2}]),
             {"crowd": {"states": ["DISC_STATE_MOVING"], "heights": [2]}})),
        do("follow", "halls"),
        edit("halls",
             ["place_mesh_link", "ferry", HALL, ISLAND, 4],
             ["place_box", "gate", xyz(9, -1, 11), xyz(21, 1, 12)],
             ["place_cylinder", "well", xyz(2, -1, 2), 1, 2]),
        ask("halls",
            (query("mesh_path_query", HALL, [ISLAND]), cost(4)),
            (query("mesh_explain_query", HALL, [CORNER_HALL]), {"explain": {"obstacles": ["gate"]}})),
        edit("halls", ["remove_obstacle", "gate"]),
        (["copy_at", 3], {"polygons": 4, "obstacles": ["well"], "links": ["ferry"]}),
        do("export_and_put", "halls", "twin"),
        (["list_obstacles", "twin"], ["well"]),
        (["list_links", "twin"], ["ferry"]),
        ask("twin", (ROUND_THE_CORNER, cost(10))),
    ],
}

MAPS: dict[str, list[Step]] = {
    "a fork is edited apart, and kept connected": [
        put("room", ROOM),
        (["fork_map", "room", "match"], {"forkedFrom": "room", "lifetime": {"ephemeral": True}}),
        (["fork_map", "room", "match"], error("exists")),
        edit("match", ["place_obstacle", "cart", [rect(1, 1)]], keepConnected=[{"from": WEST, "to": EAST}],
             expect=error("aborted")),
        edit("match", ["place_hazard", "bog", rect(0, 0, 3), "~"], expect={"version": 2}),
        ask("match", (ACROSS, cost(8))),
        ask("room", (ACROSS, cost(6))),
        (["list_maps"], ["match", "room"]),
        do("export_and_put", "match", "twin"),
        edit("twin", ["remove_obstacle", "bog"]),
        ask("twin", (ACROSS, cost(6))),
        do("delete_map", "match"),
        (["get_map", "match"], error("not_found")),
    ],
    "a live copy follows each edit, until the map is gone": [
        connect(LINKS),
        put("room", ROOM),
        do("follow", "room"),
        (["copy_at", 1], {"cells": [0, 1, 0, 0, 2, 0], "blockedCells": 1, "links": []}),
        edit("room", ["place_obstacle", "cart", [rect(1, 1, 2)]], ["place_link", "jump", WEST, EAST, 1]),
        (["copy_at", 2], {"cells": [0, 1, 0, 0, 1, 1], "blockedCells": 3, "links": ["jump"]}),
        edit("room", ["remove_obstacle", "cart"], ["paint", rect(1, 0), "."], ["remove_link", "jump"]),
        (["copy_at", 3], {"cells": [0, 0, 0, 0, 2, 0], "blockedCells": 0, "links": []}),
        do("delete_map", "room"),
        (["copy_at", 4], error("not_found")),
        (["follow", "room"], error("not_found")),
    ],
}

CUT_CODES = ("UNAVAILABLE", "CANCELLED", "UNKNOWN", "INTERNAL")

FAULTS: dict[str, list[Step]] = {
    "a cut stream is known by its status, and only what is safe is sent again": [
        do("use_proxy"),
        connect(),
        put("room", ROOM),
        *(step for code in CUT_CODES for step in [
            do("lose_next_reply", "StreamBatches", code),
            ask("room", (ACROSS, cost(6)), (HUNT, error("unavailable"))),
        ]),
        do("lose_next_reply", "StreamBatches", "CANCELLED"),
        ask("room", (HUNT, cost(6)), readOnly=True),
        do("lose_next_reply", "StreamBatches", "PERMISSION_DENIED"),
        ask("room", (ACROSS, error("forbidden"))),
        do("lose_next_reply", "GetMap", "UNKNOWN"),
        (["get_map", "room"], {"version": 1}),
        do("lose_next_reply", "EditMap", "CANCELLED"),
        edit("room", ["paint", rect(1, 0), "."], expect={"version": 2, "repeatedRequest": True}),
        do("lose_next_reply", "ForkMap", "CANCELLED"),
        (["fork_map", "room", "match"], error("unavailable")),
        (["list_maps"], ["match", "room"]),
    ],
    "a cut watch resumes": [
        do("use_proxy"),
        connect(),
        put("lane", LANE),
        do("follow", "lane"),
        *(step for x, code in enumerate(CUT_CODES) for step in [
            do("lose_next_reply", "WatchMap", code),
            edit("lane", ["paint", rect(x, 0), "#"]),
            (["copy_at", x + 2], {"cells": [1] * (x + 1) + [0] * (5 - x)}),
        ]),
    ],
    "work waits for a server that is away, and a live copy outlasts it": [
        put("room", ROOM),
        do("follow", "room"),
        do("kill_server"),
        submit("room", ACROSS, timeout_ms=1),
        (["take"], [error("unavailable")]),
        submit("room", ACROSS, HUNT),
        do("restart_server"),
        (["take"], [cost(6), cost(6)]),
        do("kill_server"),
        do("restart_server_soon"),
        (["fork_map", "room", "match"], {"version": 1}),
        edit("room", ["paint", rect(1, 0), "."]),
        (["copy_at", 2], {"cells": [0, 0, 0, 0, 2, 0]}),
    ],
    "a batch ends although the server hangs": [
        put("room", ROOM),
        ask("room", (ACROSS, cost(6))),
        do("freeze_server"),
        submit("room", ACROSS, timeout_ms=1),
        (["take"], [error("deadline")]),
    ],
    "a refused batch leaves the stream working": [
        do("restart_server", "--max-batch-queries", "2"),
        put("room", ROOM),
        ask("room", *[(ACROSS, error("invalid"))] * 3),
        ask("x" * (4 << 20), (ACROSS, error("invalid"))),
        ask("room", (ACROSS, cost(6))),
    ],
    "tokens carry their roles": [
        do("restart_server", "--token-file", "tokens"),
        connect(WAYLINE_TOKEN="writer-0123456789"),
        put("room", ROOM),
        connect(WAYLINE_TOKEN="reader-0123456789", WAYLINE_ROUTE="match é"),
        ask("room", (ACROSS, cost(6))),
        put("other", ROOM, expect=error("forbidden")),
        connect(),
        ask("room", (ACROSS, error("unauthenticated"))),
    ],
    "TLS checks the server's address or name, and shows the client's certificate": [
        do("restart_server", "--tls-cert", "named.pem", "--tls-key", "named.key"),
        connect(WAYLINE_TLS_CA="named.pem", WAYLINE_TLS_SERVER_NAME="server.test"),
        put("room", ROOM),
        connect(WAYLINE_TLS_CA="named.pem"),
        submit("room", ACROSS, timeout_ms=1),
        (["take"], [error("unavailable")]),
        do("restart_server", "--tls-cert", "local.pem", "--tls-key", "local.key",
           "--tls-client-ca", "named.pem"),
        connect(WAYLINE_TLS_CA="local.pem", WAYLINE_TLS_CERT="named.pem", WAYLINE_TLS_KEY="named.key"),
        ask("room", (ACROSS, cost(6))),
        connect(WAYLINE_TLS="1", WAYLINE_TLS_CERT="named.pem", WAYLINE_TLS_KEY="named.key"),
        submit("room", ACROSS, timeout_ms=1),
        (["take"], [error("unavailable")]),
    ],
}

SQUARES = message("Layout")
UPWARD = message("Layout", height=4, placement={"cellSize": 0.5, "originX": -1, "originY": 2, "yUp": True})
FAR_OFF = message("Layout", placement={"cellSize": 0.05, "originX": 500_000, "originY": 5_400_000})
HEX_GRIDS = [message("Layout", topology=one, height=4, placement={"yUp": True}) for one in HEX_LAYOUTS]

GEOMETRY: dict[str, list[Step]] = {
    "a path unfolds into steps": [
        (["path_steps", SQUARES, message("PathAnswer")], []),
        (["path_steps", SQUARES, message("PathAnswer", xy=[0, 0, 2, 2, 2, 0])],
         walked(at(0, 0), at(1, 1), at(2, 2), at(2, 1), at(2, 0))),
        # An any-angle leg rounds halves away from its start.
        (["path_steps", SQUARES, message("PathAnswer", xy=[0, 0, 2, 1, 0, 0])],
         walked(at(0, 0), at(1, 1), at(2, 1), at(1, 0), at(0, 0))),
        (["path_steps", SQUARES,
          message("PathAnswer", xy=[0, 0, 9, 9, 9, 7], floors=[0, 2, 2], links=[{"name": "lift"}])],
         [*walked(at(0, 0)), {"cell": at(9, 9, 2), "link": "lift"}, *walked(at(9, 8, 2), at(9, 7, 2))]),
        (["path_steps", HEX_GRIDS[0], message("PathAnswer", xy=[0, 0, 2, 4])],
         walked(at(0, 0), at(0, 1), at(1, 2), at(1, 3), at(2, 4))),
    ],
    "world positions follow the placement": [
        (["world_to_cell", UPWARD, xy(-1.1, 2)], xy(-1, 3)),
        (["cell_to_world", UPWARD, at(2, 0)], xy(0.25, 3.75)),
        (["world_to_cell", message("Layout", placement={"cellSize": 0.1}), xy(0.3, 0)], xy(3, 0)),
        *((["world_to_cell", FAR_OFF, xy(500_000 + n / 20 - short, 5_400_000 + n / 20 - short)],
           xy(n - 1, n - 1) if short else xy(n, n)) for n in range(20) for short in (0, 1e-6)),
    ],
    "each layout of hexes shifts its own rows or columns": [
        *(step for layout, centre, steps, neighbour in zip(
            HEX_GRIDS,
            [xy(2, 1 / 3**0.5), xy(1.5, 1 / 3**0.5), xy(2.5 / 3**0.5, 0.5), xy(2.5 / 3**0.5, 1)],
            [5, 4, 4, 5],
            [xy(4, -2), xy(3, -2), xy(3, -2), xy(3, -2)],
        ) for step in [
            (["cell_to_world", layout, at(1, 3)], centre),
            (["world_to_cell", layout, xy(centre["x"] + 0.3, centre["y"] - 0.3)], xy(1, 3)),
            (["hex_distance", layout, at(0, 0), at(3, -3)], steps),
            (["hex_neighbours", layout, at(3, -3)], [ANY, neighbour, ANY, ANY, ANY, ANY]),
        ]),
    ],
    "packed answers unfold": [
        (["plan_routes", message("PlanAnswer", arrivalTicks=[1, 0], xy=[0, 0, 1, 0, 5, 5], floors=[0, 0, 3])],
         [[at(0, 0), at(1, 0)], [at(5, 5, 3)]]),
        (["region_places", message("ExplainAnswer", region=[{"rect": rect(2, 1, 3, 3, 1), "bits": "CQE="}])],
         [at(2, 1, 1), at(2, 2, 1), at(4, 3, 1)]),
        (["move_units",
          [{"id": id, "position": xy(1, 1), "radius": 0.5, "max_speed": 9} for id in (1, 2)],
          message("CrowdAnswer", velocities=[2, 4, 0, 0],
                  links=[{"unit": 1, "exit": xy(7, 8), "exitFloor": 2}]),
          0.5],
         [xy(2, 3), xy(7, 8)]),
    ],
}

CASES = QUERIES | MAPS | FAULTS | GEOMETRY

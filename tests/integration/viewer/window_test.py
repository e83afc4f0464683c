"""Drives the real window with xdotool against a real server, and reads the screen's pixels."""

from __future__ import annotations

import json
import os
import signal
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support.desktop import PATIENCE_SECONDS, Box, Color, Desktop, Server, stop, wait_for

PROGRAMS = Path(os.environ["WAYLINE_BIN"])
SCREEN = (900, 560)  # Smaller than the window would like, and cheaper to draw.
CANVAS = (0, 50, 505, 495)  # Within the bars and the panel.

COLUMNS, ROWS = 21, 13
ROOM = ["#" * COLUMNS] + ["#" + "." * (COLUMNS - 2) + "#"] * (ROWS - 2) + ["#" * COLUMNS]

WALL = (44, 48, 58)
START = (0, 158, 115)
OWN_PATH = (213, 94, 0)
OTHERS_PATH = (0, 114, 178)
OBSTACLE_IN_THE_WAY = (213, 94, 0)
WITHIN_REACH = (165, 212, 236)
IDLE_UNIT = (128, 134, 144)
ARRIVED_UNIT = (0, 158, 115)
GROUND = (243, 243, 238)
PAC_MAN = (240, 228, 66)

Cell = tuple[int, int]


class WindowTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.server = Server(PROGRAMS, self.folder)
        self.addCleanup(self.server.stop)
        (self.folder / "room.txt").write_text("\n".join(ROOM))
        self.server.run("map", "put", "room", self.folder / "room.txt")
        self.desktop = Desktop(self.folder, *SCREEN)
        self.addCleanup(self.desktop.stop)

    def viewer(self, *arguments: str | Path) -> subprocess.Popen:
        command = [PROGRAMS / "wayline-viewer", *arguments, "--server", self.server.address,
                   "--connect-timeout", str(PATIENCE_SECONDS)]
        process = subprocess.Popen(command, env=self.desktop.environment, stderr=subprocess.PIPE,
                                   text=True)
        self.addCleanup(lambda: process.returncode is None and stop(process))
        return process

    def open_room(self) -> None:
        self.open_map("room", outermost=WALL)

    def open_map(self, name: str, outermost: Color) -> None:
        """Starts the viewer, and finds the map on the screen by its outermost colour."""
        def whole_room() -> Box | None:
            box = self.desktop.picture().bounds(outermost, run=20, within=CANVAS)
            whole = box and abs((box[2] - box[0]) * ROWS / COLUMNS - (box[3] - box[1])) < 2
            return box if whole else None

        self.process = self.viewer(name)
        wait_for("the connection", lambda: self.desktop.has_window(name + r" on .*\(Connected\)"))
        self.box = wait_for("the map", whole_room)
        self.desktop.do("mousemove", *self.pixel((0, 0)))  # Keys go to the window under it.

    def pixel(self, cell: Cell) -> tuple[int, int]:
        left, top, right, _ = self.box
        side = (right - left) / COLUMNS
        return int(left + (cell[0] + 0.5) * side), int(top + (cell[1] + 0.5) * side)

    def shows(self, cell: Cell, color: Color) -> bool:
        picture = self.desktop.picture()
        x, y = self.pixel(cell)
        near = (picture.at(x + dx, y + dy) for dx in range(-2, 3) for dy in range(-2, 3))
        return any(max(abs(a - b) for a, b in zip(seen, color)) < 30 for seen in near)

    def expect(self, what: str, cell: Cell, color: Color) -> None:
        wait_for(what, lambda: self.shows(cell, color))

    def click(self, cell: Cell) -> None:
        self.desktop.do("mousemove", *self.pixel(cell), "click", 1)

    def drag(self, start: Cell, end: Cell) -> None:
        self.desktop.do("mousemove", *self.pixel(start), "mousedown", 1,
                        "mousemove", *self.pixel(end), "mouseup", 1)

    def expect_another_clients_path(self, row: int) -> None:
        def ask_and_look() -> bool:
            self.server.run("path", "room", f"2,{row}", f"18,{row}")
            return self.shows((10, row), OTHERS_PATH)

        wait_for("another client's path", ask_and_look)

    def test_a_working_session(self) -> None:
        self.open_room()
        self.click((3, 4))
        self.click((17, 4))
        self.expect("the straight path", (10, 4), OWN_PATH)

        self.desktop.do("key", "4")
        self.drag((10, 1), (10, 8))
        self.expect("the painted wall", (10, 4), WALL)
        self.expect("the path around it", (10, 9), OWN_PATH)
        self.assertEqual(json.loads(self.server.run("map", "info", "room", "--json"))["version"], 1)
        self.desktop.do("key", "ctrl+z")
        self.expect("the path after undo", (10, 4), OWN_PATH)
        self.desktop.do("key", "ctrl+y")
        self.expect("the path after redo", (10, 9), OWN_PATH)

        self.desktop.do("key", "2")
        self.expect_another_clients_path(row=7)
        self.server.run("map", "edit", "room", "--block", "5,11")
        self.expect("another client's edit", (5, 11), WALL)

        self.server.stop()
        wait_for("word of the lost server", lambda: self.desktop.has_window(r"\(Reconnecting\)"))
        self.desktop.do("key", "1")
        self.drag((3, 4), (3, 9))
        self.expect("a drag with no server", (3, 9), START)

        self.server.start()
        wait_for("the new connection", lambda: self.desktop.has_window(r"\(Connected\)"))
        self.click((17, 9))
        self.expect("a new path", (16, 9), OWN_PATH)
        self.expect("the wall on a new scratch fork", (10, 4), WALL)
        self.desktop.do("key", "2")
        self.expect_another_clients_path(row=3)

        self.process.terminate()
        self.process.communicate()
        self.assertEqual(self.process.returncode, 0)
        wait_for("the fork's removal", lambda: "scratch" not in self.server.run("map", "list"))

    def test_the_window_answers_while_the_server_hangs(self) -> None:
        self.open_room()
        self.server.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.server.process.pid, os.WUNTRACED)
        self.click((3, 4))
        self.click((17, 4))
        self.drag((3, 4), (5, 4))
        self.expect("the dragged start", (5, 4), START)
        self.server.process.send_signal(signal.SIGCONT)
        self.expect("the path", (10, 4), OWN_PATH)

    def test_a_link_is_placed_between_two_floors(self) -> None:
        room = self.folder / "room.txt"
        self.server.run("map", "put", "room", room, room, "--replace")
        self.open_room()
        self.click((3, 4))
        self.desktop.do("key", "Prior")
        self.click((17, 8))

        self.desktop.do("key", "4", "key", "m")
        self.click((9, 8))
        self.desktop.do("key", "Next")
        self.click((9, 4))
        self.expect("the path to the link", (6, 4), OWN_PATH)
        self.assertFalse(self.shows((13, 8), OWN_PATH))
        self.desktop.do("key", "Prior")
        self.expect("the path on the upper floor", (13, 8), OWN_PATH)

    def test_an_army_marches(self) -> None:
        self.open_room()
        self.desktop.do("key", "7")
        self.click((3, 4))
        self.click((17, 10))
        self.desktop.do("keydown", "shift")
        self.click((17, 4))
        self.desktop.do("keyup", "shift")
        self.expect("one unit's path", (10, 4), OTHERS_PATH)
        self.expect("the other's", (17, 7), OTHERS_PATH)

    def test_the_door_that_shuts_a_unit_in_is_marked(self) -> None:
        self.server.run("map", "edit", "room", "--obstacle", "door=10,1,1x11")
        self.open_room()
        self.click((3, 4))
        self.click((17, 4))
        self.expect("the door", (10, 8), OBSTACLE_IN_THE_WAY)
        self.expect("the ground within reach", (5, 8), WITHIN_REACH)
        self.assertTrue(self.shows((15, 8), GROUND))

    def test_units_are_placed_and_ordered_in_all_three_ways(self) -> None:
        self.open_room()
        self.desktop.do("key", "8")
        self.click((4, 6))
        self.expect("the units", (4, 7), IDLE_UNIT)
        for key, goal in (("s", (16, 6)), ("p", (4, 6)), ("c", (16, 6))):
            self.desktop.do("key", key, "mousemove", *self.pixel(goal), "click", 3)
            x, y = self.pixel(goal)
            wait_for(f"the first to arrive by {key}", lambda: self.desktop.picture().bounds(
                ARRIVED_UNIT, run=3, within=(x - 40, y - 40, x + 40, y + 40)))

    def test_a_path_on_a_mesh_goes_round_a_new_box(self) -> None:
        hall = self.folder / "hall.obj"
        hall.write_text(f"v 0 0 0\nv {COLUMNS} 0 0\nv {COLUMNS} 0 {ROWS}\nv 0 0 {ROWS}\nf 4 3 2 1\n")
        self.server.run("map", "put", "hall", hall, "--walkable")
        self.open_map("hall", outermost=GROUND)
        self.click((3, 4))
        self.click((17, 4))
        self.expect("the straight path", (10, 4), OWN_PATH)
        self.desktop.do("key", "4")
        self.drag((8, -1), (12, 9))
        self.expect("the path along the box", (10, 9), OWN_PATH)
        self.desktop.do("mousemove", *self.pixel((10, 2)), "click", 3)
        self.expect("the straight path again", (10, 4), OWN_PATH)

    def test_a_path_of_the_wrong_kind_is_refused(self) -> None:
        viewer = self.viewer("room", "--path", "1,0,1", "9,0,9")
        self.assertIn("room is a grid", viewer.communicate()[1])
        self.assertEqual(viewer.returncode, 2)

    def test_keys_move_pac_man(self) -> None:
        def pac_man() -> Box | None:
            return self.desktop.picture().bounds(PAC_MAN, run=3, within=CANVAS)

        self.open_room()
        self.desktop.do("key", "3", "key", "5", "key", "6")
        home = wait_for("Pac-Man", pac_man)
        self.desktop.do("key", "j")
        wait_for("his step", lambda: (pac_man() or home)[2] < home[0])

    def test_a_screenshot_is_as_large_as_the_screen_allows(self) -> None:
        file = self.folder / "shot.png"
        viewer = self.viewer("room", "--path", "1,1", "9,9", "--screenshot", file)
        self.assertEqual((viewer.communicate()[1], viewer.returncode), ("", 0))
        self.assertEqual(struct.unpack_from(">2I", file.read_bytes(), 16), SCREEN)

    def test_a_screenshot_of_an_unknown_map_fails(self) -> None:
        viewer = self.viewer("cellar", "--screenshot", self.folder / "shot.png")
        self.assertIn("cellar", viewer.communicate()[1])
        self.assertEqual(viewer.returncode, 1)


if __name__ == "__main__":
    unittest.main()

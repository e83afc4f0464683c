"""What needs no server."""

import math
import os
import unittest
from unittest import mock

import grpc

import wayline
from wayline.errors import error_of_call
from wayline.options import metadata_of
from wayline.v1 import maps_pb2 as maps
from wayline.v1.maps_pb2 import Layout, Placement
from wayline.v1.queries_pb2 import LinkUse, PathAnswer


class CellsTest(unittest.TestCase):
    def test_turning_points_unfold_into_cells(self) -> None:
        path = PathAnswer(xy=[0, 0, 2, 2, 2, 0])
        self.assertEqual(wayline.path_cells(path), [(0, 0), (1, 1), (2, 2), (2, 1), (2, 0)])
        self.assertEqual(wayline.path_cells(PathAnswer()), [])

    def test_an_any_angle_leg_rounds_halves_away_from_its_start(self) -> None:
        path = PathAnswer(xy=[0, 0, 2, 1, 0, 0])
        self.assertEqual(wayline.path_cells(path), [(0, 0), (1, 1), (2, 1), (1, 0), (0, 0)])

    def test_world_positions_follow_the_placement(self) -> None:
        layout = Layout(height=4, placement=Placement(cell_size=0.5, origin_x=-1, origin_y=2, y_up=True))
        self.assertEqual(wayline.world_to_cell(layout, (-1.1, 2)), (-1, 3))
        self.assertEqual(wayline.world_waypoints(layout, PathAnswer(xy=[2, 0])), [(0.25, 3.75)])
        self.assertEqual(wayline.world_to_cell(Layout(placement=Placement(cell_size=0.1)), (0.3, 0)), (3, 0))

    def test_borders_hold_far_from_the_origin(self) -> None:
        layout = Layout(placement=Placement(cell_size=0.05, origin_x=500_000, origin_y=5_400_000))
        for cell in range(1000):
            x, y = (50_000_000 + 5 * cell) / 100, (540_000_000 + 5 * cell) / 100
            self.assertEqual(wayline.world_to_cell(layout, (x, y)), (cell, cell))
            self.assertEqual(wayline.world_to_cell(layout, (x - 1e-6, y - 1e-6)), (cell - 1, cell - 1))

    def test_a_link_is_one_step(self) -> None:
        path = PathAnswer(xy=[0, 0, 9, 9, 9, 7], floors=[0, 2, 2], links=[LinkUse(index=0)])
        self.assertEqual(wayline.path_places(path), [(0, 0, 0), (9, 9, 2), (9, 8, 2), (9, 7, 2)])

    def test_a_faulty_drawing_names_its_row(self) -> None:
        self.assertRaisesRegex(ValueError, "row 1 has 1 cells", wayline.layout_of_rows, ["..", "."])
        self.assertRaisesRegex(ValueError, "row 0 has the symbol '~'", wayline.layout_of_rows, [".~"])
        self.assertRaisesRegex(ValueError, "floor 1 is 1 x 1", wayline.layout_of_floors, [[".."], ["."]])


class HexesTest(unittest.TestCase):
    LAYOUTS = (
        maps.TOPOLOGY_HEX_ODD_R, maps.TOPOLOGY_HEX_EVEN_R, maps.TOPOLOGY_HEX_ODD_Q, maps.TOPOLOGY_HEX_EVEN_Q
    )

    def test_each_layout_shifts_its_own_rows_or_columns(self) -> None:
        axial = [wayline.to_axial(topology, (3, -3)) for topology in self.LAYOUTS]
        self.assertEqual(axial, [(5, -3), (4, -3), (3, -4), (3, -5)])
        self.assertEqual(wayline.cell_to_world(Layout(topology=maps.TOPOLOGY_HEX_ODD_R), (0, 1))[0], 1)
        upward = Layout(topology=maps.TOPOLOGY_HEX_ODD_Q, height=4, placement=Placement(y_up=True))
        self.assertEqual(wayline.cell_to_world(upward, (1, 3))[1], 0.5)

    def test_neighbours_are_a_cell_size_apart_and_meet_half_way(self) -> None:
        for topology in self.LAYOUTS:
            layout = Layout(topology=topology, height=4, placement=Placement(cell_size=2, y_up=True))
            for cell in ((x, y) for x in range(-3, 3) for y in range(-3, 3)):
                x, y = wayline.cell_to_world(layout, cell)
                for neighbour in wayline.hex_neighbours(topology, cell):
                    to_x, to_y = wayline.cell_to_world(layout, neighbour)
                    self.assertAlmostEqual(math.hypot(to_x - x, to_y - y), 2)
                    for share, holder in (0.49, cell), (0.51, neighbour):
                        between = x + share * (to_x - x), y + share * (to_y - y)
                        self.assertEqual(wayline.world_to_cell(layout, between), holder)

    def test_a_run_keeps_to_its_direction(self) -> None:
        cells = wayline.path_cells(PathAnswer(xy=[0, 0, 2, 4]), Layout(topology=maps.TOPOLOGY_HEX_ODD_R))
        self.assertEqual(cells, [(0, 0), (0, 1), (1, 2), (1, 3), (2, 4)])


class ErrorsTest(unittest.TestCase):
    def test_a_stream_that_a_proxy_cut_short_is_unavailable(self) -> None:
        for code, details, reason in [
            (grpc.StatusCode.UNKNOWN, "No status received", "unavailable"),
            (grpc.StatusCode.INTERNAL, "Received RST_STREAM with error code 2", "unavailable"),
            (grpc.StatusCode.INTERNAL, "the search failed", "internal"),
            (grpc.StatusCode.NOT_FOUND, "there is no map 'RST_STREAM'", "not_found"),
        ]:
            failure = mock.Mock(code=lambda: code, details=lambda: details)
            self.assertEqual(error_of_call(failure, "proxy:7450").reason, reason)


class OptionsTest(unittest.TestCase):
    def test_bad_options_name_their_fault(self) -> None:
        self.assertRaisesRegex(ValueError, "HOST:PORT", wayline.Options, address="http://127.0.0.1:7450")
        self.assertRaisesRegex(ValueError, "line ends", wayline.Options, token="secret\n")
        self.assertRaisesRegex(ValueError, "both", wayline.Options, tls_cert_file="game.pem")
        self.assertRaisesRegex(ValueError, "timeout", wayline.Options, batch_timeout_seconds=0)
        self.assertRaisesRegex(ValueError, "no CERT", wayline.Client, wayline.Options(tls_ca_file=os.devnull))

    def test_headers_come_from_the_environment_and_match_the_other_clients(self) -> None:
        with mock.patch.dict(os.environ, WAYLINE_TOKEN="secret", WAYLINE_ROUTE="zone/é 5%"):
            options = wayline.Options.from_environment()
        headers = {"wayline-route": "zone/%c3%a9%205%25", "authorization": "Bearer secret"}
        self.assertEqual(dict(metadata_of(options)), headers)
        self.assertNotIn("secret", repr(options))

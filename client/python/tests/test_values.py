"""What needs no server."""

import os
import unittest
from unittest import mock

import grpc

import wayline
from wayline.errors import error_of_call
from wayline.options import metadata_of
from wayline.v1.maps_pb2 import Layout, Placement
from wayline.v1.queries_pb2 import PathAnswer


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

    def test_a_faulty_drawing_names_its_row(self) -> None:
        self.assertRaisesRegex(ValueError, "row 1 has 1 cells", wayline.layout_of_rows, ["..", "."])
        self.assertRaisesRegex(ValueError, "row 0 has the symbol '~'", wayline.layout_of_rows, [".~"])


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

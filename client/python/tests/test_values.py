"""What needs no server."""

import math
import os
import unittest
from unittest import mock

import wayline
from wayline.options import metadata_of
from wayline.v1 import maps_pb2 as maps
from wayline.v1.common_pb2 import Rect
from wayline.v1.maps_pb2 import Layout, Placement
from wayline.v1.queries_pb2 import ENCODING_CELLS
from wayline.v1.watch_pb2 import Patch, WatchMapResponse


class ShorthandTest(unittest.TestCase):
    def test_plain_values_fill_nested_messages(self) -> None:
        group = wayline.group(
            "keep", size_cells=2, costs={"~": 3, "=": math.inf}, encoding="cells", params={"weight": 2},
            goals=[(1, 2), (3, 4, 5)], extra_costs=[{"cost": 9, "rects": [(6, 7)]}],
        )
        self.assertEqual((group.profile.size_cells, group.options.encoding), (2, ENCODING_CELLS))
        costs = [(one.terrain.symbol, one.cost, one.blocked) for one in group.profile.costs]
        self.assertEqual(costs, [("~", 3, False), ("=", 0, True)])
        self.assertEqual((group.goals_xy, group.goals_floors), ([1, 2, 3, 4], [0, 5]))
        self.assertEqual(group.extra_costs[0].rects[0], Rect(x=6, y=7, width=1, height=1))
        self.assertEqual((dict(group.params), group.HasField("mesh_options")), ({"weight": "2"}, False))

    def test_what_is_not_understood_is_refused(self) -> None:
        self.assertRaisesRegex(TypeError, "did you mean 'size_cells'", wayline.group, "keep", size=2)
        self.assertRaisesRegex(TypeError, "no field 'col'", wayline.path_query, {"col": 1, "row": 2})
        self.assertRaisesRegex(TypeError, "start: x", wayline.path_query, (0.5, 0))
        self.assertRaisesRegex(TypeError, "start", wayline.path_query, None, (1, 1))
        self.assertRaisesRegex(ValueError, "is no Vector3", wayline.mesh_path_query, (1, 2))
        self.assertRaisesRegex(ValueError, "avoid", wayline.path_query, (0, 0), avoid=[(1, 2, 3, 4)])
        self.assertRaisesRegex(ValueError, "none of turns, cells", wayline.group, "keep", encoding="cell")
        bossy = wayline.Unit(1, (0, 0), priority=1)
        self.assertRaisesRegex(ValueError, "priorities", wayline.plan_query, [bossy])

    def test_units_of_one_kind_share_a_profile(self) -> None:
        profiles = [{"diagonal": "none"}, None, {"costs": {"~": 1}}, {"diagonal": "none"}]
        units = wayline.plan_query([wayline.Unit(0, (0, 0), profile=one) for one in profiles]).plan.units
        self.assertEqual((units.profile_numbers, len(units.profiles)), ([1, 0, 2, 1], 2))


class MapsTest(unittest.TestCase):
    def test_a_faulty_drawing_names_its_row(self) -> None:
        self.assertRaisesRegex(ValueError, "row 1 has 1 cells", wayline.layout_of_rows, ["..", "."])
        self.assertRaisesRegex(ValueError, "row 0 has the symbol '~'", wayline.layout_of_rows, [".~"])
        self.assertRaisesRegex(ValueError, "floor 1 is 1 x 1", wayline.layout_of_floors, [[".."], ["."]])

    def test_an_update_that_does_not_fit_changes_nothing(self) -> None:
        layout, cells = wayline.layout_of_rows([".#"])
        copy = wayline.MapData()
        whole = Patch(rect=Rect(width=2, height=1), cells=cells)
        copy.apply(WatchMapResponse(uid=1, version=1, snapshot=maps.MapInfo(layout=layout), patches=[whole]))
        opening = Patch(rect=Rect(x=1, width=1, height=1), cells=b"\0")
        overhang = Patch(rect=Rect(x=1, width=2, height=1), cells=cells)
        for bad in (overhang, Patch(rect=whole.rect, cells=b"\0\7")):
            self.assertRaises(ValueError, copy.apply, WatchMapResponse(uid=1, patches=[opening, bad]))
        self.assertRaises(ValueError, copy.apply, WatchMapResponse(uid=2, version=2, patches=[opening]))
        self.assertEqual((copy.version, copy.cells, copy.is_open((2, 0))), (1, cells, False))


class HexesTest(unittest.TestCase):
    LAYOUTS = (
        maps.TOPOLOGY_HEX_ODD_R, maps.TOPOLOGY_HEX_EVEN_R, maps.TOPOLOGY_HEX_ODD_Q, maps.TOPOLOGY_HEX_EVEN_Q
    )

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

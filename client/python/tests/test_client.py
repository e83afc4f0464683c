"""The client against the real server."""

import asyncio
import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import wayline
from server import ServerTest
from wayline import Options, path_query
from wayline.v1 import admin_pb2 as admin
from wayline.v1 import maps_pb2 as maps
from wayline.v1 import queries_pb2 as queries
from wayline.v1.common_pb2 import Cell, Rect
from wayline.v1.paths_pb2 import Batch, GetFlowFieldRequest, Group

ROOM = wayline.layout_of_rows([
    ".#.",
    ".~.",
], [maps.Terrain(symbol="~", cost=3)])
ACROSS = Group(map="room", queries=[path_query((0, 0), (2, 0))])
COST_ACROSS = 6


class ClientTest(ServerTest):
    def start_with_room(self, *flags: str) -> wayline.Client:
        self.start_server(*flags)
        client = self.connect()
        client.put_map("room", *ROOM)
        return client

    @contextmanager
    def assert_fails(self, reason: str) -> Iterator[None]:
        with self.assertRaises(wayline.WaylineError) as caught:
            yield
        self.assertEqual(caught.exception.reason, reason)

    def test_results_come_in_order_with_the_callers_ids(self) -> None:
        client = self.start_with_room()
        results = client.answer(
            Group(map="room", queries=[path_query((0, 0), goal, id=7) for goal in [(2, 0), (1, 0)]]),
            Group(map="nowhere", queries=[path_query((0, 0), (1, 1), id=2**63)]),
        )
        self.assertEqual([result.id for result in results], [7, 7, 2**63])
        self.assertEqual(wayline.path_cells(results[0].path), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)])
        self.assertEqual(results[1].path.reason, queries.REASON_GOAL_BLOCKED)
        self.assertEqual(results[2].error.reason, "not_found")
        self.assertEqual(client.answer(), [])

    def test_floors_and_links_are_for_a_client_that_opts_in(self) -> None:
        self.start_server()
        client = self.connect(Options(features=wayline.GRID_FEATURES))
        stairs = wayline.make_link("stairs", (2, 0), (0, 0, 1), cost=5)
        client.put_map("house", *wayline.layout_of_floors([["..."], ["..#"]]), links=[stairs])
        path = client.find_path("house", (0, 0), (1, 0, 1))
        self.assertEqual(wayline.path_places(path), [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 0, 1), (1, 0, 1)])
        self.assertEqual(client.list_links("house"), [stairs])
        self.assertEqual(client.read_map("house")[1], bytes([0, 0, 0, 0, 0, 1]))
        with self.assert_fails("unsupported"):
            self.connect().find_path("house", (0, 0), (1, 0))

    def test_many_batches_on_many_routes_can_be_awaited(self) -> None:
        client = self.start_with_room()
        routes = [client, client.with_route("match é")]

        async def costs() -> list[float]:
            futures = [route.submit(Batch(groups=[ACROSS])) for route in routes * 100]
            return [(await asyncio.wrap_future(future))[0].path.cost for future in futures]

        self.assertEqual(asyncio.run(costs()), [COST_ACROSS] * 200)

    def test_what_travels_in_parts_is_joined(self) -> None:
        self.start_server("--max-index-mib", "0")
        client = self.connect()
        # Over 1 MiB of cells, of which 600 x 600 are open.
        layout, cells = wayline.layout_of_rows(["." * 600 + "#" * 1200] * 600)
        client.put_map("plain", layout, cells, ephemeral=True)
        self.assertTrue(client.read_map("plain")[1] == cells)

        everything = queries.Query(area=queries.AreaQuery(start=Cell(), max_cost=1000))
        (result,) = client.answer(Group(map="plain", queries=[everything]))
        self.assertGreater(result.ByteSize(), 4_000_000)
        self.assertFalse(result.continued)
        self.assertEqual(len(set(wayline.unpack_cells(result.area.xy))), 600 * 600)

        field = client.get_flow_field(GetFlowFieldRequest(map="plain", goals=[Cell()]))
        self.assertEqual(len(field.costs), len(cells))
        self.assertAlmostEqual(field.costs[599 * 1800 + 599], 599 * math.sqrt(2))

        compact = client.get_compact_field(GetFlowFieldRequest(map="plain", goals=[Cell()]), costs=True)
        self.assertEqual((len(compact.directions), len(compact.costs)), (len(cells), len(cells)))
        self.assertEqual(compact.directions[599 * 1800], field.directions[599 * 1800])
        self.assertEqual(compact.costs[599 * 1800], 599)
        self.assertEqual((compact.directions[0], compact.directions[-1]), (compact.AT_GOAL, compact.NO_WAY))

    def test_a_fork_is_edited_apart_and_kept_connected(self) -> None:
        client = self.start_with_room()
        self.assertTrue(client.fork_map("room", "match", ephemeral=True).lifetime.ephemeral)
        wall = maps.Obstacle(name="wall", rects=[Rect(x=1, y=1, width=1, height=1)])
        edit = maps.EditMapRequest(name="match", changes=[maps.Change(place_obstacle=wall)])
        lane = edit.keep_connected.add()
        getattr(lane, "from").x, lane.to.x = 0, 2
        with self.assert_fails("aborted"):
            client.edit_map(edit)
        edit.ClearField("keep_connected")
        self.assertEqual(client.edit_map(edit).version, 2)
        self.assertEqual(client.find_path("match", (0, 0), (2, 0)).reason, queries.REASON_UNREACHABLE)
        self.assertEqual(client.find_path("room", (0, 0), (2, 0)).cost, COST_ACROSS)
        client.delete_map("match")
        with self.assert_fails("not_found"):
            client.get_map("match")

    def test_a_refused_batch_leaves_the_stream_working(self) -> None:
        client = self.start_with_room("--max-batch-queries", "2")
        self.assertEqual([result.error.reason for result in client.answer(*[ACROSS] * 3)], ["invalid"] * 3)
        (huge,) = client.answer(Group(map="x" * (4 << 20), queries=ACROSS.queries))
        self.assertIn("4 MiB", huge.error.message)
        self.assertEqual(client.answer(ACROSS)[0].path.cost, COST_ACROSS)

    def test_queries_end_when_the_server_hangs_or_dies_and_work_resumes_after(self) -> None:
        client = self.start_with_room()
        self.server.send_signal(signal.SIGSTOP)
        never = Group(map="room", min_version=9, queries=ACROSS.queries)
        patient = client.submit(Batch(groups=[never]))
        self.assertTrue(client.submit(Batch(groups=[never])).cancel())
        (hasty,) = client.submit(Batch(timeout_ms=1, groups=[never])).result()
        self.assertEqual(hasty.error.reason, "deadline")
        self.server.kill()
        self.assertEqual(patient.result()[0].error.reason, "unavailable")

        self.server.wait()
        self.start_server(listen=self.address)
        give_up = time.monotonic() + 30
        while (result := client.answer(ACROSS)[0]).HasField("error") and time.monotonic() < give_up:
            time.sleep(0.05)
        self.assertEqual(result.path.cost, COST_ACROSS)

    def test_closing_ends_every_query_on_every_route(self) -> None:
        client = self.start_with_room()
        match = client.with_route("match")
        self.server.send_signal(signal.SIGSTOP)
        own, routed = (route.submit(Batch(groups=[ACROSS])) for route in (client, match))
        client.close()
        self.assertEqual(own.result()[0].error.reason, "cancelled")
        self.assertTrue(routed.result()[0].HasField("error"))
        self.assertEqual(match.answer(ACROSS)[0].error.reason, "cancelled")
        with self.assert_fails("cancelled"):
            match.get_map("room")

    def test_tokens_carry_their_roles(self) -> None:
        (self.folder / "tokens").write_text("read reader-0123456789\nwrite writer-0123456789\n")
        self.start_server("--token-file", str(self.folder / "tokens"))
        self.connect(Options(token="writer-0123456789")).put_map("room", *ROOM)
        reader = self.connect(Options(token="reader-0123456789"))
        self.assertEqual(reader.answer(ACROSS)[0].path.cost, COST_ACROSS)
        with self.assert_fails("forbidden"):
            reader.put_map("other", *ROOM)
        self.assertEqual(self.connect().answer(ACROSS)[0].error.reason, "unauthenticated")

    def test_tls_checks_the_server(self) -> None:
        certificate, key = self.make_certificate("server")
        self.start_server("--tls-cert", certificate, "--tls-key", key)
        good = Options(tls_ca_file=certificate, tls_server_name="server.test")
        status = self.connect(good).call(
            "AdminService/GetStatus", admin.GetStatusRequest(), admin.GetStatusResponse
        )
        self.assertTrue(status.ready)
        for bad in (Options(), replace(good, tls_ca_file=""), replace(good, tls_server_name="other.test")):
            with self.subTest(bad), self.assert_fails("unavailable"):
                self.connect(bad).get_map("room")

    def test_mutual_tls_shows_the_clients_certificate(self) -> None:
        certificate, key = self.make_certificate("server")
        game, game_key = self.make_certificate("game")
        self.start_server("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", game)
        anonymous = Options(tls_ca_file=certificate, tls_server_name="server.test")
        client = self.connect(replace(anonymous, tls_cert_file=game, tls_key_file=game_key))
        client.put_map("room", *ROOM)
        self.assertEqual(client.answer(ACROSS)[0].path.cost, COST_ACROSS)
        self.assertEqual(self.connect(anonymous).answer(ACROSS)[0].error.reason, "unavailable")

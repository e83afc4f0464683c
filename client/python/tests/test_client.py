"""The Python client's own manners, against the real server. tests/clients has what all clients share."""

import asyncio
import math
import signal
import time

import wayline
from server import ServerTest
from wayline import Options, path_query
from wayline.v1 import queries_pb2 as queries
from wayline.v1.common_pb2 import Cell
from wayline.v1.maps_pb2 import Terrain
from wayline.v1.paths_pb2 import Batch, GetFlowFieldRequest, Group

ROOM = wayline.layout_of_rows([
    ".#.",
    ".~.",
], [Terrain(symbol="~", cost=3)])
ACROSS = Group(map="room", queries=[path_query((0, 0), (2, 0))])
COST_ACROSS = 6


class ClientTest(ServerTest):
    def start_with_room(self, *flags: str) -> wayline.Client:
        self.start_server(*flags)
        client = self.connect()
        client.put_map("room", *ROOM)
        return client

    def test_a_path_takes_the_fields_of_its_query_and_its_group(self) -> None:
        client = self.start_with_room()
        self.assertEqual(client.find_path("room", (0, 0), (2, 0), costs={"~": 1}, range_cells=1).cost, 3)
        self.assertEqual(client.find_path("room", (0, 0), (2, 0), avoid=[(1, 1)]).xy, [])
        self.assertEqual(client.field("room", (2, 0), costs={"~": math.inf}).next((0, 0)), None)
        self.assertEqual(client.state, "connected")
        with self.assert_fails("not_found"):
            client.ask("nowhere", wayline.sight_query((0, 0), (1, 1)))

    def test_batches_past_the_limits_wait_or_are_refused(self) -> None:
        self.start_with_room()
        client = self.connect(Options(max_pending_queries=100, max_batches_in_flight=2))
        self.freeze_server()
        futures = [client.submit(Batch(groups=[ACROSS])) for _ in range(101)]
        self.assertEqual(futures.pop().result()[0].error.reason, "overloaded")
        self.assertTrue(futures.pop().cancel())
        self.server.send_signal(signal.SIGCONT)
        self.assertEqual([future.result()[0].path.cost for future in futures], [COST_ACROSS] * 99)

    def test_a_watch_goes_on_from_its_place_after_an_absence(self) -> None:
        client = self.start_with_room()
        with self.connect(Options(connect_timeout_seconds=0.05)).watch_map("room") as watch:
            self.assertEqual(next(watch).snapshot.version, 1)
            self.server.kill()
            self.server.wait()
            with self.assert_fails("unavailable"):
                next(watch)
            self.start_server(listen=self.address)
            client.edit("room", wayline.paint((1, 0), "."))
            self.assertEqual(watch.take(patiently=True).version, 2)
        self.assertEqual(list(watch), [])

    def test_queries_can_be_watched(self) -> None:
        client = self.start_with_room()
        with client.watch_queries(map="room", outcome="found") as watch:
            while not (records := next(watch).records):
                client.answer(ACROSS)
        self.assertEqual(records[0].result.path.cost, COST_ACROSS)

    def test_what_travels_in_parts_is_joined(self) -> None:
        self.start_server("--max-index-mib", "0")
        client = self.connect()
        # Over 1 MiB of cells, of which 600 x 600 are open.
        layout, cells = wayline.layout_of_rows(["." * 600 + "#" * 1200] * 600)
        client.put_map("plain", layout, cells, ephemeral=True)
        self.assertTrue(client.read_map("plain")[1] == cells)
        with client.live_map("plain") as copy:
            self.assertTrue(copy.cells == cells)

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

    def test_closing_ends_every_query_on_every_route(self) -> None:
        client = self.start_with_room()
        match = client.with_route("match")
        self.freeze_server()
        own, routed = (route.submit(Batch(groups=[ACROSS])) for route in (client, match))
        client.close()
        self.assertEqual(own.result()[0].error.reason, "cancelled")
        self.assertEqual(routed.result()[0].error.reason, "cancelled")
        self.assertEqual(match.answer(ACROSS)[0].error.reason, "cancelled")
        with self.assert_fails("cancelled"):
            match.get_map("room")


class AsyncClientTest(ServerTest):
    def test_it_has_every_call(self) -> None:
        calls = {name for name in dir(wayline.Client) if name[0] != "_"}
        self.assertEqual(calls - set(dir(wayline.AsyncClient)), set())

    def test_batches_edits_and_a_live_copy_are_awaited(self) -> None:
        async def play() -> None:
            async with wayline.AsyncClient(Options(address=self.address)) as client:
                await client.put_map("room", *ROOM)
                routes = [client, client.with_route("match")] * 100
                answers = await asyncio.gather(*(route.answer(ACROSS) for route in routes))
                self.assertEqual([results[0].path.cost for results in answers], [COST_ACROSS] * 200)
                versions: list[int] = []
                async with await client.live_map("room", lambda new: versions.append(new.version)) as copy:
                    await copy.wait_for((await client.edit("room", wayline.paint((1, 0), "."))).version)
                    self.assertEqual((copy.is_open((1, 0)), versions), (True, [2]))
                    await client.delete_map("room")
                    with self.assert_fails("not_found"):
                        await copy.wait_for(3)

        self.start_server()
        asyncio.run(play())

    def test_a_cancelled_wait_loses_no_update_and_leaves_no_call_behind(self) -> None:
        async def play() -> None:
            client = wayline.AsyncClient(Options(address=self.address))
            self.addCleanup(client.close)
            await client.put_map("room", *ROOM)
            async with client.watch_map("room") as watch:
                await anext(watch)
                with self.assertRaises(asyncio.TimeoutError):
                    await asyncio.wait_for(anext(watch), 0.01)
                await client.edit("room", wayline.paint((1, 0), "."))
                self.assertEqual((await anext(watch)).version, 2)
            self.freeze_server()
            with self.assertRaises(asyncio.TimeoutError):
                await asyncio.wait_for(client.get_map("room"), 0.01)

        self.start_server()
        began = time.monotonic()
        asyncio.run(play())  # It waits for the executor's threads.
        self.assertLess(time.monotonic() - began, Options().call_timeout_seconds)

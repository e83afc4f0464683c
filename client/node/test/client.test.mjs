// The client against the real server.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import {
  GRID_FEATURES,
  gridOfFloors,
  gridOfRows,
  optionsFromEnvironment,
  pathCells,
  pathPlaces,
  pathQuery,
  Reason,
  unpackCells,
  unpackPlaces,
} from "wayline";
import { AdminService } from "wayline/v1/admin";

import { Server } from "./server.mjs";

const ROOM = gridOfRows([
  ".#.",
  ".~.",
], [{ symbol: "~", cost: 3 }]);
const [WEST, WALL, EAST] = unpackCells([0, 0, 1, 0, 2, 0]);
const ACROSS = { map: "room", queries: [pathQuery(WEST, EAST)] };
const COST_ACROSS = 6;

/**
 * @param {import("node:test").TestContext} t
 * @param {string[]} flags
 */
async function startWithRoom(t, ...flags) {
  const server = await new Server(t).start(...flags);
  const client = server.connect();
  await client.putMap("room", ROOM);
  return { server, client };
}

/**
 * The cost of each path, or the reason of its error.
 * @param {Promise<import("wayline").Result[]>} results
 */
async function brief(results) {
  return (await results).map(({ kind }) =>
    kind.case === "error" ? kind.value.reason : kind.case === "path" && kind.value.cost,
  );
}

test("floors and links are for a client that opts in", async (t) => {
  const { server, client: plain } = await startWithRoom(t);
  const client = server.connect({ features: GRID_FEATURES });
  const stairs = { name: "stairs", from: EAST, to: { ...WEST, floor: 1 }, cost: 5 };
  await client.putMap("house", gridOfFloors([["..."], ["..#"]]), { links: [stairs] });
  const path = await client.findPath("house", WEST, { x: 1, y: 0, floor: 1 });
  assert.deepEqual(pathPlaces(path), unpackPlaces([0, 0, 1, 0, 2, 0, 0, 0, 1, 0], [0, 0, 0, 1, 1]));
  assert.equal((await client.listLinks("house"))[0].to?.floor, 1);
  assert.equal((await client.readMap("house")).cells.length, 6);
  await assert.rejects(plain.findPath("house", WEST, EAST), { reason: "unsupported" });
  // To any other client, an object's floor is the game's own business.
  assert.equal((await plain.findPath("room", { ...WEST, floor: 7 }, EAST)).cost, COST_ACROSS);
});

test("results come in order with the caller's ids", async (t) => {
  const { client } = await startWithRoom(t);
  const results = await client.answer(
    { map: "room", queries: [EAST, WALL].map((goal) => pathQuery(WEST, goal, { id: 7n })) },
    { map: "nowhere", queries: [pathQuery(WEST, EAST, { id: 2n ** 63n })] },
  );
  const [found, blocked, failed] = results.map(({ kind }) => kind);
  assert(found.case === "path" && blocked.case === "path" && failed.case === "error");
  assert.deepEqual(
    results.map(({ id }) => id),
    [7n, 7n, 2n ** 63n],
  );
  assert.deepEqual(pathCells(found.value), unpackCells([0, 0, 0, 1, 1, 1, 2, 1, 2, 0]));
  assert.equal(blocked.value.reason, Reason.GOAL_BLOCKED);
  assert.equal(failed.value.reason, "not_found");
  assert.deepEqual(await client.answer(), []);
});

test("many batches on many routes are all answered", async (t) => {
  const { client } = await startWithRoom(t);
  const routes = [client, client.withRoute("match é")];
  const answers = Array.from({ length: 200 }, (_, i) => brief(routes[i % 2].answer(ACROSS)));
  assert.deepEqual(await Promise.all(answers), Array(200).fill([COST_ACROSS]));
});

test("what travels in parts is joined", async (t) => {
  const client = (await new Server(t).start("--max-index-mib", "0")).connect();
  // Over 1 MiB of cells, of which 600 x 600 are open.
  const plain = gridOfRows(Array(600).fill(".".repeat(600) + "#".repeat(1200)));
  await client.putMap("plain", plain, { lifetime: { ephemeral: true } });
  assert.equal(Buffer.compare((await client.readMap("plain")).cells, plain.cells), 0);

  const [{ kind, continued }] = await client.answer({
    map: "plain",
    queries: [{ kind: { case: "area", value: { start: WEST, maxCost: 1000 } } }],
  });
  assert(kind.case === "area" && !continued);
  assert.equal(new Set(unpackCells(kind.value.xy).map(({ x, y }) => y * 600 + x)).size, 600 * 600);

  const field = await client.getFlowField({ map: "plain", goals: [WEST] });
  assert.equal(field.costs.length, plain.cells.length);
  assert.equal(field.costs[599 * 1800], 599);

  const compact = await client.getCompactField({ map: "plain", goals: [WEST] }, { costs: true });
  assert.deepEqual([compact.directions.length, compact.costs.length], [plain.cells.length, plain.cells.length]);
  assert.equal(compact.directions[599 * 1800], field.directions[599 * 1800]);
  assert.equal(compact.costs[599 * 1800], 599);
  assert.equal(compact.directions.at(-1), 255);
});

test("a fork is edited apart and kept connected", async (t) => {
  const { client } = await startWithRoom(t);
  assert((await client.forkMap("room", "match", { lifetime: { ephemeral: true } })).lifetime?.ephemeral);
  const wall = { name: "wall", rects: [{ x: 1, y: 1, width: 1, height: 1 }] };
  const edit = { name: "match", changes: [{ kind: /** @type {const} */ ({ case: "placeObstacle", value: wall }) }] };
  await assert.rejects(client.editMap({ ...edit, keepConnected: [{ from: WEST, to: EAST }] }), {
    reason: "aborted",
  });
  assert.equal((await client.editMap(edit)).version, 2n);
  assert.equal((await client.findPath("match", WEST, EAST)).reason, Reason.UNREACHABLE);
  assert.equal((await client.findPath("room", WEST, EAST)).cost, COST_ACROSS);
  await client.deleteMap("match");
  await assert.rejects(client.getMap("match"), { reason: "not_found" });
});

test("a refused batch leaves the stream working", async (t) => {
  const { client } = await startWithRoom(t, "--max-batch-queries", "2");
  assert.deepEqual(await brief(client.answer(ACROSS, ACROSS, ACROSS)), Array(3).fill("invalid"));
  await assert.rejects(client.findPath("x".repeat(4 << 20), WEST, EAST), /4 MiB/);
  await assert.rejects(client.findPath("room", { x: 0.5, y: 0 }, EAST), /int32/);
  assert.deepEqual(await brief(client.answer(ACROSS)), [COST_ACROSS]);
});

test("queries end when the server hangs or dies, and work resumes after", async (t) => {
  const { server, client } = await startWithRoom(t);
  server.process?.kill("SIGSTOP");
  const groups = [{ ...ACROSS, minVersion: 9n }];
  const patient = client.submit({ groups });
  assert.deepEqual(await brief(client.submit({ groups }, { signal: AbortSignal.timeout(1) })), ["cancelled"]);
  assert.deepEqual(await brief(client.submit({ groups, timeoutMs: 1 })), ["deadline"]);
  await server.kill();
  assert.deepEqual(await brief(patient), ["unavailable"]);

  await server.start();
  const giveUp = Date.now() + 30_000;
  while ((await brief(client.answer(ACROSS)))[0] === "unavailable" && Date.now() < giveUp) await sleep(50);
  assert.deepEqual(await brief(client.answer(ACROSS)), [COST_ACROSS]);
});

test("closing ends every query on every route", async (t) => {
  const { client } = await startWithRoom(t);
  const match = client.withRoute("match");
  const answers = [client, match].map((route) => brief(route.answer(ACROSS)));
  client.close();
  assert.deepEqual(await Promise.all(answers), [["cancelled"], ["cancelled"]]);
  assert.deepEqual(await brief(match.answer(ACROSS)), ["cancelled"]);
  await assert.rejects(match.getMap("room"), { reason: "cancelled" });
});

test("tokens carry their roles", async (t) => {
  const server = new Server(t);
  writeFileSync(join(server.folder, "tokens"), "read reader-0123456789\nwrite writer-0123456789\n");
  await server.start("--token-file", join(server.folder, "tokens"));
  await server.connect({ token: "writer-0123456789" }).putMap("room", ROOM);
  const reader = server.connect(optionsFromEnvironment({ WAYLINE_TOKEN: "reader-0123456789" }));
  assert.deepEqual(await brief(reader.answer(ACROSS)), [COST_ACROSS]);
  await assert.rejects(reader.putMap("other", ROOM), { reason: "forbidden" });
  assert.deepEqual(await brief(server.connect().answer(ACROSS)), ["unauthenticated"]);
});

test("TLS checks the server", async (t) => {
  const server = new Server(t);
  const [certificate, key] = server.makeCertificate("server");
  await server.start("--tls-cert", certificate, "--tls-key", key);
  const good = { tlsCaFile: certificate, tlsServerName: "server.test" };
  assert((await server.connect(good).call(AdminService.method.getStatus, {})).ready);
  for (const bad of [{}, { ...good, tlsCaFile: "" }, { ...good, tlsServerName: "other.test" }]) {
    await assert.rejects(server.connect(bad).getMap("room"), { reason: "unavailable" });
  }
});

test("mutual TLS shows the client's certificate", async (t) => {
  const server = new Server(t);
  const [certificate, key] = server.makeCertificate("server");
  const [tlsCertFile, tlsKeyFile] = server.makeCertificate("game");
  await server.start("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", tlsCertFile);
  const anonymous = { tlsCaFile: certificate, tlsServerName: "server.test" };
  const client = server.connect({ ...anonymous, tlsCertFile, tlsKeyFile });
  await client.putMap("room", ROOM);
  assert.deepEqual(await brief(client.answer(ACROSS)), [COST_ACROSS]);
  assert.deepEqual(await brief(server.connect(anonymous).answer(ACROSS)), ["unavailable"]);
});

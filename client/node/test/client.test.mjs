// The Node client's own manners, against the real server. tests/clients has what all clients share.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as wayline from "wayline";
import { gridOfRows, pathQuery, unpackCells } from "wayline";

import { Server } from "./server.mjs";

const ROOM = gridOfRows([
  ".#.",
  ".~.",
], [{ symbol: "~", cost: 3 }]);
const [WEST, WALL, EAST, MUD] = unpackCells([0, 0, 1, 0, 2, 0, 1, 1]);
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

test("a path takes the fields of its query and its group", async (t) => {
  const { client } = await startWithRoom(t);
  assert.equal((await client.findPath("room", WEST, EAST, { costs: { "~": 1 }, rangeCells: 1 })).cost, 3);
  for (const fields of [{ avoid: [MUD] }, { avoidXy: [1, 1] }]) {
    assert.equal((await client.ask("room", pathQuery(WEST, EAST, fields))).outcome, wayline.Outcome.NONE);
  }
  assert.equal((await client.findPath("room", WEST, EAST, { encoding: "cells" })).xy.length, 10);
  assert.equal(wayline.fieldNext(await client.field("room", EAST, { costs: { "~": Infinity } }), WEST), undefined);
  assert.equal(client.state, "connected");
});

test("a game's own objects serve as cells", async (t) => {
  const { client } = await startWithRoom(t);
  const guard = new (class {
    floor = "cellar";
    health = 9;
    get x() {
      return 2;
    }
    y = 0;
  })();
  // @ts-expect-error: without the feature, an object's floor is the game's own business.
  assert.equal((await client.findPath("room", WEST, guard)).cost, COST_ACROSS);
});

test("what is not understood is refused, and the stream goes on", async (t) => {
  const { client } = await startWithRoom(t);
  /** @type {any} As plain JavaScript sees them. */
  const [game, helpers] = [client, wayline];
  const withGroup = (/** @type {object} */ fields) => game.answer({ ...ACROSS, ...fields });
  /** @type {[() => unknown, RegExp][]} */
  const refusals = [
    [() => game.findPath("room", { col: 1, row: 1 }, EAST), /start is { col: 1, row: 1 }, but must be/],
    [() => game.findPath("room", [1, 1], EAST), /start is \[ 1, 1 ]/],
    [() => game.findPath("room", { x: undefined, y: 1 }, EAST), /start is { x: undefined/],
    [() => game.findPath("room", undefined, EAST), /start is undefined/],
    [() => game.findPath("room", WEST, undefined), /goals\[0] is undefined/],
    [() => game.findPath("room", { x: 0.5, y: 0 }, EAST), /start.x is 0.5, but must be of the type int32/],
    [() => game.findPath("room", WEST, EAST, { size: 2 }), /no 'size'; did you mean 'sizeCells'/],
    [() => game.findPath("room", WEST, EAST, { rangeCells: "far" }), /rangeCells is 'far'/],
    [() => game.findPath("room", WEST, EAST, { diagonal: "never" }), /one of NONE, STRICT/],
    [() => game.findPath("room", WEST, EAST, { avoid: [MUD], avoidXy: [0, 1] }), /also given/],
    [() => helpers.pathQuery(WEST, EAST, { size: 2 }), /no 'size'/],
    [() => withGroup({ profile: { size: 2 } }), /groups\[0].profile has no 'size'/],
    [() => withGroup({ avoid_xy: [1, 1] }), /did you mean 'avoidXy'/],
    [() => withGroup({ queries: [{ kind: { case: "paths", value: {} } }] }), /with a case of path, sight/],
    [() => withGroup({ queries: [{ path: {}, sight: {} }] }), /cannot stand beside/],
    [() => game.submit({ groups: [ACROSS], timeout: 5 }), /did you mean 'timeoutMs'/],
    [() => game.edit("room", helpers.paint({ x: 0, y: 0, w: 2, h: 2 }, "#")), /x, y, width, height/],
    [() => game.putMap("other", ROOM, { ephemerel: true }), /no 'ephemerel'/],
    [() => game.forkMap("room", "other", { lifetime: true }), /lifetime is true/],
    [() => helpers.squadQuery("reds", [{ id: 1, cell: WEST, size: 2 }]), /did you mean 'sizeCells'/],
    [() => game.ask("room", helpers.squadQuery("reds", [{ cell: WEST }])), /ids\[0] is undefined/],
  ];
  for (const [attempt, message] of refusals) {
    await assert.rejects(async () => attempt(), { name: "TypeError", message });
  }
  assert.deepEqual(await brief(client.answer(ACROSS)), [COST_ACROSS]);
});

test("batches past the limits wait or are refused, and a signal cancels one", async (t) => {
  const { server } = await startWithRoom(t);
  const client = server.connect({ maxPendingQueries: 100, maxBatchesInFlight: 2 });
  const impatience = new AbortController();
  const cancelled = client.submit({ groups: [ACROSS] }, { signal: impatience.signal });
  const answers = Array.from({ length: 100 }, () => brief(client.answer(ACROSS)));
  impatience.abort();
  assert.deepEqual(await brief(cancelled), ["cancelled"]);
  assert.deepEqual(await Promise.all(answers), [...Array(99).fill([COST_ACROSS]), ["overloaded"]]);
});

test("a watch goes on from its place after an absence", async (t) => {
  const { server, client } = await startWithRoom(t);
  const watch = server.connect({ connectTimeoutMs: 50 }).watchMap("room");
  assert.equal((await watch.take()).snapshot?.version, 1n);
  await server.kill();
  await assert.rejects(watch.next(), { reason: "unavailable" });
  await server.start();
  await client.edit("room", wayline.paint(WALL, "."));
  assert.equal((await watch.take({ patiently: true })).version, 2n);
  const waiting = watch.next();
  watch.close();
  assert((await waiting).done);
});

test("queries can be watched", async (t) => {
  const { client } = await startWithRoom(t);
  let cost;
  for await (const { records } of client.watchQueries({ map: "room", outcome: "found" })) {
    cost = records[0]?.result && wayline.answerOf(records[0].result, "path").cost;
    if (cost) break;
    await client.answer(ACROSS);
  }
  assert.equal(cost, COST_ACROSS);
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
  assert.equal(Buffer.compare((await client.liveMap("plain")).cells, plain.cells), 0);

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

test("closing ends every query on every route", async (t) => {
  const { client } = await startWithRoom(t);
  const match = client.withRoute("match");
  const answers = [client, match].map((route) => brief(route.answer(ACROSS)));
  client.close();
  assert.deepEqual(await Promise.all(answers), [["cancelled"], ["cancelled"]]);
  assert.deepEqual(await brief(match.answer(ACROSS)), ["cancelled"]);
  await assert.rejects(match.getMap("room"), { reason: "cancelled" });
});

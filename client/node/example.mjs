// Puts a map on the server in $WAYLINE_SERVER, sends one tick's batch, and shuts a door.

import { randomUUID } from "node:crypto";

import { Client, gridOfRows, Outcome, pathQuery, Reason, unpackCells, WaylineError } from "wayline";

const rows = [
  "....#....",
  "....#....",
  ".........",
  "....#....",
];
const guards = [
  { id: 7n, cell: { x: 0, y: 0 } },
  { id: 8n, cell: { x: 1, y: 3 } },
];
const player = { x: 8, y: 0 };

const client = new Client();
try {
  const map = `keep-${randomUUID()}`;
  await client.putMap(map, gridOfRows(rows), { lifetime: { ephemeral: true } });

  const queries = guards.map(({ id, cell }) => pathQuery(cell, player, { id }));
  for (const { id, kind } of await client.submit({ timeoutMs: 5000, groups: [{ map, queries }] })) {
    if (kind.case === "error") throw new WaylineError(kind.value);
    if (kind.case !== "path") continue;
    const turns = unpackCells(kind.value.xy).map(({ x, y }) => `${x},${y}`);
    console.log(`guard ${id}: cost ${kind.value.cost.toFixed(2)} by ${turns.join(" ")}`);
  }

  const door = { name: "door", rects: [{ x: 4, y: 2, width: 1, height: 1 }] };
  await client.editMap({ name: map, changes: [{ kind: { case: "placeObstacle", value: door } }] });
  const path = await client.findPath(map, guards[0].cell, player);
  await client.deleteMap(map);
  if (path.outcome === Outcome.FOUND) throw new Error("a guard walked through the door");
  console.log(`with the door shut: ${Reason[path.reason]}`);
} catch (error) {
  if (!(error instanceof WaylineError)) throw error;
  console.error(`${error.reason}: ${error.message}`);
  process.exitCode = 1;
} finally {
  client.close();
}

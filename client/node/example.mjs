// A small game on the server in $WAYLINE_SERVER: a door shuts, and two guards then trade posts through it.

import { randomUUID } from "node:crypto";

import * as wayline from "wayline";

const rows = [
  "....#....",
  "....#....",
  ".........",
  "....#....",
];
const [west, east, door] = [{ x: 0, y: 0 }, { x: 8, y: 0 }, { x: 4, y: 2 }];

const client = new wayline.Client();
try {
  const keep = `keep-${randomUUID()}`;
  await client.putMap(keep, wayline.gridOfRows(rows), { ephemeral: true });
  console.log(`the way east costs ${(await client.findPath(keep, west, east)).cost.toFixed(2)}`);

  const copy = await client.liveMap(keep);
  await copy.waitFor((await client.edit(keep, wayline.placeObstacle("door", door))).version);
  console.log(`the door is ${copy.isOpen(door) ? "open" : "shut"}`);
  copy.close();
  const why = await client.ask(keep, wayline.explainQuery(west, east));
  console.log(`in the way: ${why.obstacles[0]}`);
  await client.edit(keep, wayline.removeObstacle("door"));

  const guards = [{ id: 1, cell: west, goal: east }, { id: 2, cell: east, goal: west }];
  const arrived = () => guards.every(({ cell, goal }) => cell.x === goal.x && cell.y === goal.y);
  for (let tick = 0; tick < 100 && !arrived(); tick++) {
    // A game would `submit` all of a tick's queries as one batch.
    const step = await client.ask(keep, wayline.squadQuery("guards", guards));
    wayline.unpackCells(step.xy).forEach((cell, index) => (guards[index].cell = cell));
  }
  for (const { id, cell } of guards) console.log(`guard ${id} is at ${cell.x},${cell.y}`);
  await client.deleteMap(keep);
} catch (error) {
  if (!(error instanceof wayline.WaylineError)) throw error;
  console.error(`${error.reason}: ${error.message}`);
  process.exitCode = 1;
} finally {
  client.close();
}

// What needs no server.

import assert from "node:assert/strict";
import { devNull } from "node:os";
import { test } from "node:test";

import { Client, gridOfRows, pathCells, unpackCells, worldToCell, worldWaypoints } from "wayline";

test("turning points unfold into cells", () => {
  assert.deepEqual(pathCells({ xy: [0, 0, 2, 2, 2, 0] }), unpackCells([0, 0, 1, 1, 2, 2, 2, 1, 2, 0]));
  assert.deepEqual(pathCells({ xy: [] }), []);
});

test("an any-angle leg rounds halves away from its start", () => {
  assert.deepEqual(pathCells({ xy: [0, 0, 2, 1, 0, 0] }), unpackCells([0, 0, 1, 1, 2, 1, 1, 0, 0, 0]));
});

test("world positions follow the placement", () => {
  const layout = { height: 4, placement: { cellSize: 0.5, originX: -1, originY: 2, yUp: true } };
  assert.deepEqual(worldToCell(layout, { x: -1.1, y: 2 }), { x: -1, y: 3 });
  assert.deepEqual(worldWaypoints(layout, { xy: [2, 0] }), [{ x: 0.25, y: 3.75 }]);
  assert.deepEqual(worldToCell({ height: 1, placement: { cellSize: 0.1 } }, { x: 0.3, y: 0 }), { x: 3, y: 0 });
});

test("a faulty drawing names its row", () => {
  assert.throws(() => gridOfRows(["..", "."]), /row 1 has 1 cells/);
  assert.throws(() => gridOfRows([".~"]), /row 0 has the symbol '~'/);
});

test("bad options name their fault", () => {
  assert.throws(() => new Client({ address: "http://127.0.0.1:7450" }), /HOST:PORT/);
  assert.throws(() => new Client({ token: "secret\n" }), /line ends/);
  assert.throws(() => new Client({ tlsCertFile: "game.pem" }), /both/);
  assert.throws(() => new Client({ batchTimeoutMs: 0 }), /timeout/);
  assert.throws(() => new Client({ tlsCaFile: devNull }), /no CERTIFICATE/);
  // @ts-expect-error: plain JavaScript gets no warning, and must not go on without TLS.
  assert.throws(() => new Client({ tlsCa: "ca.pem" }), /no option 'tlsCa'/);
});

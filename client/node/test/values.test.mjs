// What needs no server.

import assert from "node:assert/strict";
import { devNull } from "node:os";
import { test } from "node:test";

import { cellToWorld, Client, gridOfFloors, gridOfRows, hexNeighbours, Topology, worldToCell } from "wayline";

const HEX_LAYOUTS = [Topology.HEX_ODD_R, Topology.HEX_EVEN_R, Topology.HEX_ODD_Q, Topology.HEX_EVEN_Q];

test("neighbouring hexes are a cell size apart and meet half way", () => {
  for (const topology of HEX_LAYOUTS) {
    const layout = { height: 4, topology, placement: { cellSize: 2, yUp: true } };
    for (let index = 0; index < 36; index++) {
      const cell = { x: (index % 6) - 3, y: Math.floor(index / 6) - 3 };
      const { x, y } = cellToWorld(layout, cell);
      for (const neighbour of hexNeighbours(topology, cell)) {
        const to = cellToWorld(layout, neighbour);
        assert(Math.abs(Math.hypot(to.x - x, to.y - y) - 2) < 1e-9);
        const holders = [0.49, 0.51].map((share) =>
          worldToCell(layout, { x: x + share * (to.x - x), y: y + share * (to.y - y) }),
        );
        assert.deepEqual(holders, [cell, neighbour]);
      }
    }
  }
});

test("a faulty drawing names its row", () => {
  assert.throws(() => gridOfFloors([[".."], ["."]]), /floor 1 is 1 x 1/);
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

// What needs no server.

import assert from "node:assert/strict";
import { devNull } from "node:os";
import { test } from "node:test";

import {
  cellToWorld,
  Client,
  gridOfFloors,
  gridOfRows,
  hexNeighbours,
  pathCells,
  pathPlaces,
  toAxial,
  Topology,
  unpackCells,
  unpackPlaces,
  worldToCell,
  worldWaypoints,
} from "wayline";

const HEX_LAYOUTS = [Topology.HEX_ODD_R, Topology.HEX_EVEN_R, Topology.HEX_ODD_Q, Topology.HEX_EVEN_Q];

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

test("borders hold far from the origin", () => {
  const layout = { height: 1, placement: { cellSize: 0.05, originX: 500_000, originY: 5_400_000 } };
  for (let cell = 0; cell < 1000; cell++) {
    const [x, y] = [(50_000_000 + 5 * cell) / 100, (540_000_000 + 5 * cell) / 100];
    assert.deepEqual(worldToCell(layout, { x, y }), { x: cell, y: cell });
    assert.deepEqual(worldToCell(layout, { x: x - 1e-6, y: y - 1e-6 }), { x: cell - 1, y: cell - 1 });
  }
});

test("a link is one step, and a run on hexes keeps to its direction", () => {
  const path = { xy: [0, 0, 9, 9, 9, 7], floors: [0, 2, 2], links: [{ index: 0 }] };
  assert.deepEqual(pathPlaces(path), unpackPlaces([0, 0, 9, 9, 9, 8, 9, 7], [0, 2, 2, 2]));
  const run = pathPlaces({ xy: [0, 0, 2, 4] }, { topology: Topology.HEX_ODD_R });
  assert.deepEqual(run, unpackPlaces([0, 0, 0, 1, 1, 2, 1, 3, 2, 4]));
});

test("each hex layout shifts its own rows or columns", () => {
  const axial = HEX_LAYOUTS.map((topology) => toAxial(topology, { x: 3, y: -3 }));
  assert.deepEqual(axial, [{ q: 5, r: -3 }, { q: 4, r: -3 }, { q: 3, r: -4 }, { q: 3, r: -5 }]);
  assert.equal(cellToWorld({ height: 4, topology: Topology.HEX_ODD_R }, { x: 0, y: 1 }).x, 1);
  const upward = { height: 4, topology: Topology.HEX_ODD_Q, placement: { yUp: true } };
  assert.equal(cellToWorld(upward, { x: 1, y: 3 }).y, 0.5);
});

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

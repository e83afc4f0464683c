// Hex grids. A cell holds the column and the row that an editor shows: its offset coordinates.
// Geometry is simpler in axial ones. All of this holds for negative cells too.

import type { Cell } from "./cells.js";
import { Topology } from "./wayline/v1/maps_pb.js";

/** In the "-r" layouts r is the row; in the "-q" layouts q is the column. */
export interface Axial {
  q: number;
  r: number;
}

const AXIAL_STEPS = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

export function isHex(topology: Topology): boolean {
  return hasShiftedRows(topology) || topology === Topology.HEX_ODD_Q || topology === Topology.HEX_EVEN_Q;
}

/** Whether the hexes are pointed at the top. Otherwise they are flat there, and columns are shifted. */
export function hasShiftedRows(topology: Topology): boolean {
  return topology === Topology.HEX_ODD_R || topology === Topology.HEX_EVEN_R;
}

export function shiftsEvenLines(topology: Topology): boolean {
  return topology === Topology.HEX_EVEN_R || topology === Topology.HEX_EVEN_Q;
}

export function toAxial(topology: Topology, { x, y }: Cell): Axial {
  return hasShiftedRows(topology) ? { q: x - lag(topology, y), r: y } : { q: x, r: y - lag(topology, x) };
}

export function toOffset(topology: Topology, { q, r }: Axial): Cell {
  return hasShiftedRows(topology) ? { x: q + lag(topology, r), y: r } : { x: q, y: r + lag(topology, q) };
}

/** The hex that holds a point given in fractional axial coordinates. */
export function nearestHex(q: number, r: number): Axial {
  // With s = -q - r, the three must still sum to 0 once rounded: the one that moved most gives way.
  const s = -q - r;
  const [wholeQ, wholeR, wholeS] = [q, r, s].map((value) => Math.floor(value + 0.5));
  const [qMoved, rMoved, sMoved] = [wholeQ - q, wholeR - r, wholeS - s].map(Math.abs);
  // "0 -", since a bare minus would make -0.
  if (qMoved > rMoved && qMoved > sMoved) return { q: 0 - wholeR - wholeS, r: wholeR };
  return { q: wholeQ, r: rMoved > sMoved ? 0 - wholeQ - wholeS : wholeR };
}

/** In steps, over open ground and whatever the floors. */
export function hexDistance(topology: Topology, from: Cell, to: Cell): number {
  const [start, end] = [toAxial(topology, from), toAxial(topology, to)];
  const [q, r] = [end.q - start.q, end.r - start.r];
  return Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
}

/** In order round the cell, on its floor. */
export function hexNeighbours(topology: Topology, cell: Cell): Cell[] {
  const { q, r } = toAxial(topology, cell);
  return AXIAL_STEPS.map(([dq, dr]) => ({ ...cell, ...toOffset(topology, { q: q + dq, r: r + dr }) }));
}

/** By how many hexes the axial coordinate along a row or column lags the offset one. */
function lag(topology: Topology, line: number): number {
  if (!isHex(topology)) throw new RangeError("only a grid of hexes has axial coordinates");
  return Math.floor((line + Number(shiftsEvenLines(topology))) / 2);
}

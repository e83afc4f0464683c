// Cells, paths and world positions.

import { hasShiftedRows, hexDistance, isHex, nearestHex, shiftsEvenLines, toAxial, toOffset } from "./hexes.js";
import { Topology } from "./wayline/v1/maps_pb.js";

/** (0, 0) is the top-left cell; x grows right and y down. On hexes they are the column and the row. */
export interface Cell {
  x: number;
  y: number;
  /** 0 if it is left out. */
  floor?: number;
}

/** In the game's own units, by the map's placement. */
export interface Position {
  x: number;
  y: number;
}

/** On a mesh, in the world's units. Y is up. */
export interface Point {
  x: number;
  y: number;
  z: number;
}

/** A cell stands for the rectangle of that one cell. */
export type Rect = Cell | (Cell & { width: number; height: number });

/** What places a grid in the world; a map's layout has it. */
export interface Frame {
  height: number;
  topology?: Topology;
  placement?: { cellSize?: number; originX?: number; originY?: number; yUp?: boolean };
}

/** A path's answer has these. */
export interface PackedPath {
  xy: readonly number[];
  floors?: readonly number[];
  links?: readonly { index: number; name?: string }[];
}

// In cell sizes: from a hex's centre to a corner, and from one row or column of hexes to the next.
const HEX_RADIUS = 1 / Math.sqrt(3);
const HEX_PITCH = 1.5 * HEX_RADIUS;
// Moves a line that runs along the edges of hexes off them, so that it keeps to one side.
const NUDGE = 1e-7;

/** The cells of an `xy` field. Those of a path are its turning points, by default. */
export function unpackCells(xy: readonly number[]): Cell[] {
  return Array.from({ length: xy.length >> 1 }, (_, i) => ({ x: xy[2 * i], y: xy[2 * i + 1] }));
}

/** The same with the `floors` field beside it. Each cell has its `floor`. */
export function unpackPlaces(xy: readonly number[], floors: readonly number[] = []): Required<Cell>[] {
  return unpackCells(xy).map((cell, i) => ({ ...cell, floor: floors.at(i) ?? 0 }));
}

/** The points of an `xyz` field, such as a path on a mesh. */
export function unpackPoints(xyz: readonly number[]): Point[] {
  return Array.from({ length: xyz.length / 3 }, (_, i) => ({ x: xyz[3 * i], y: xyz[3 * i + 1], z: xyz[3 * i + 2] }));
}

/** As `pathPlaces`, for a map of one floor. */
export function pathCells(path: PackedPath, layout?: { topology?: Topology }): Cell[] {
  return pathPlaces(path, layout).map(({ x, y }) => ({ x, y }));
}

/**
 * Every cell from the start with its floor, in either encoding. On hexes it needs the layout. An
 * any-angle leg gives the cells nearest its line, and a link its two ends and nothing between.
 */
export function pathPlaces(path: PackedPath, layout?: { topology?: Topology }): Required<Cell>[] {
  return pathSteps(path, layout).map(({ cell }) => cell);
}

/** As `pathPlaces`, each with the name of the link that leads there, if one does. */
export function pathSteps(
  path: PackedPath,
  { topology = Topology.SQUARE_GRID }: { topology?: Topology } = {},
): { cell: Required<Cell>; link?: string }[] {
  const points = unpackPlaces(path.xy, path.floors);
  const links = new Map(path.links?.map((link) => [link.index, link.name]));
  const steps: ReturnType<typeof pathSteps> = points.slice(0, 1).map((cell) => ({ cell }));
  for (let leg = 0; leg + 1 < points.length; leg++) {
    const [from, to] = [points[leg], points[leg + 1]];
    if (links.has(leg)) {
      steps.push({ cell: to, link: links.get(leg) });
    } else {
      const line = isHex(topology) ? hexLine(topology, from, to) : squareLine(from, to);
      for (const { x, y } of line) steps.push({ cell: { x, y, floor: to.floor } });
    }
  }
  return steps;
}

/**
 * The cell that holds `position`, which may lie off the map. Hexes are regular, a cell size from
 * centre to centre, and the origin is a corner of the box round them.
 */
export function worldToCell(layout: Frame, position: Position): Cell {
  const { topology, size, originX, originY, yUp, gridHeight } = placementOf(layout);
  if (isHex(topology)) {
    const y = (position.y - originY) / size;
    return hexAt(topology, { x: (position.x - originX) / size, y: yUp ? gridHeight - y : y });
  }
  const row = wholeCells(position.y, originY, size);
  return { x: wholeCells(position.x, originX, size), y: yUp ? gridHeight - 1 - row : row };
}

/** The centre of `cell`. */
export function cellToWorld(layout: Frame, cell: Cell): Position {
  const { topology, size, originX, originY, yUp, gridHeight } = placementOf(layout);
  const { x, y } = isHex(topology) ? hexCentre(topology, cell) : { x: cell.x + 0.5, y: cell.y + 0.5 };
  return { x: originX + x * size, y: originY + (yUp ? gridHeight - y : y) * size };
}

export function worldWaypoints(layout: Frame, path: { xy: readonly number[] }): Position[] {
  return unpackCells(path.xy).map((cell) => cellToWorld(layout, cell));
}

function squareLine(from: Cell, to: Cell): Cell[] {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return shares(Math.max(Math.abs(dx), Math.abs(dy))).map((share) => ({
    x: from.x + nearest(share * dx),
    y: from.y + nearest(share * dy),
  }));
}

function hexLine(topology: Topology, from: Cell, to: Cell): Cell[] {
  const [{ q, r }, end] = [toAxial(topology, from), toAxial(topology, to)];
  return shares(hexDistance(topology, from, to)).map((share) =>
    toOffset(topology, nearestHex(q + share * (end.q - q) + NUDGE, r + share * (end.r - r) + 2 * NUDGE)),
  );
}

/** How much of a line lies behind after each of its steps. */
function shares(steps: number): number[] {
  return Array.from({ length: steps }, (_, step) => (step + 1) / steps);
}

/** Halves round away from zero, as in the other clients. */
function nearest(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value));
}

/**
 * A position on a border belongs to the cell that begins there, also where arithmetic falls a hair
 * short, as 0.3 / 0.1 does. The hair grows with the numbers, which lie further apart far from 0.
 */
function wholeCells(position: number, origin: number, size: number): number {
  const rounding = 2 * Number.EPSILON * (Math.abs(position) + Math.abs(origin));
  return Math.floor((position - origin) / size + Math.min(Math.max(rounding / size, 1e-9), 0.25));
}

// What follows is in cell sizes, from the top left of the box round the grid.

function placementOf({ height, topology = Topology.SQUARE_GRID, placement }: Frame) {
  const { cellSize = 0, originX = 0, originY = 0, yUp = false } = placement ?? {};
  const hexHeight = hasShiftedRows(topology) ? (height - 1) * HEX_PITCH + 2 * HEX_RADIUS : height + 0.5;
  return { topology, size: cellSize || 1, originX, originY, yUp, gridHeight: isHex(topology) ? hexHeight : height };
}

function firstHexCentre(topology: Topology): Position {
  const along = shiftsEvenLines(topology) ? 1 : 0.5;
  return hasShiftedRows(topology) ? { x: along, y: HEX_RADIUS } : { x: HEX_RADIUS, y: along };
}

function hexCentre(topology: Topology, cell: Cell): Position {
  const [{ q, r }, { x, y }] = [toAxial(topology, cell), firstHexCentre(topology)];
  return hasShiftedRows(topology)
    ? { x: x + q + r / 2, y: y + r * HEX_PITCH }
    : { x: x + q * HEX_PITCH, y: y + r + q / 2 };
}

function hexAt(topology: Topology, point: Position): Cell {
  const first = firstHexCentre(topology);
  const [x, y] = [point.x - first.x, point.y - first.y];
  const hex = hasShiftedRows(topology)
    ? nearestHex(x - y / HEX_PITCH / 2, y / HEX_PITCH)
    : nearestHex(x / HEX_PITCH, y - x / HEX_PITCH / 2);
  return toOffset(topology, hex);
}

// Cells, paths and world positions.

/** (0, 0) is the top-left cell; x grows right and y down. */
export interface Cell {
  x: number;
  y: number;
}

/** In the game's own units, by the map's placement. */
export interface Position {
  x: number;
  y: number;
}

/** What places a grid in the world; a map's layout has it. */
export interface Frame {
  height: number;
  placement?: { cellSize?: number; originX?: number; originY?: number; yUp?: boolean };
}

// A position on a border belongs to the cell that begins there, also where division falls a hair
// short, as 0.3 / 0.1 does.
const ROUNDING_SLACK = 1e-9;

/** The cells of an `xy` field. Those of a path are its turning points, by default. */
export function unpackCells(xy: readonly number[]): Cell[] {
  return Array.from({ length: xy.length >> 1 }, (_, i) => ({ x: xy[2 * i], y: xy[2 * i + 1] }));
}

/** Every cell from the start, in either encoding. An any-angle leg gives those nearest its line. */
export function pathCells(path: { xy: readonly number[] }): Cell[] {
  const points = unpackCells(path.xy);
  const cells = points.slice(0, 1);
  for (let leg = 1; leg < points.length; leg++) {
    const from = points[leg - 1];
    const [dx, dy] = [points[leg].x - from.x, points[leg].y - from.y];
    const steps = Math.max(Math.abs(dx), Math.abs(dy));
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      cells.push({ x: from.x + nearest(share * dx), y: from.y + nearest(share * dy) });
    }
  }
  return cells;
}

/** The cell that holds `position`, which may lie off the map. */
export function worldToCell(layout: Frame, position: Position): Cell {
  const { size, originX, originY, flip } = placementOf(layout);
  return {
    x: Math.floor((position.x - originX) / size + ROUNDING_SLACK),
    y: flip(Math.floor((position.y - originY) / size + ROUNDING_SLACK)),
  };
}

/** The centre of `cell`. */
export function cellToWorld(layout: Frame, cell: Cell): Position {
  const { size, originX, originY, flip } = placementOf(layout);
  return { x: originX + (cell.x + 0.5) * size, y: originY + (flip(cell.y) + 0.5) * size };
}

export function worldWaypoints(layout: Frame, path: { xy: readonly number[] }): Position[] {
  return unpackCells(path.xy).map((cell) => cellToWorld(layout, cell));
}

function placementOf({ height, placement }: Frame) {
  const { cellSize = 0, originX = 0, originY = 0, yUp = false } = placement ?? {};
  return { size: cellSize || 1, originX, originY, flip: (row: number) => (yUp ? height - 1 - row : row) };
}

/** Halves round away from zero, as in the other clients. */
function nearest(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value));
}

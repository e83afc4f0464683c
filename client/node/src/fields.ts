// Flow fields as typed arrays.

import { endianness } from "node:os";

import type { Cell } from "./cells.js";
import type { FieldLink, GetFlowFieldResponse } from "./wayline/v1/paths_pb.js";

/** A byte of a compact field's `directions` is one of these, or a Direction of 1 to 8. */
export const FieldByte = { AT_GOAL: 0, BY_LINK: 9, NO_WAY: 255 } as const;

/** Positions lie row by row from (x, y), and floor by floor. */
export interface CompactField {
  mapUid: bigint;
  mapVersion: bigint;
  x: number;
  y: number;
  width: number;
  height: number;
  directions: Uint8Array;
  /** Empty unless they were asked for. */
  costs: Float32Array;
  links: FieldLink[];
  /** The first one that was sent. */
  floor: number;
}

const STEPS = [[0, 0], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

/** What a field's direction adds to x and y: nothing at a goal and where there is no way. */
export function stepOf(direction: number): Cell {
  const [x, y] = STEPS.at(direction) ?? STEPS[0];
  return { x, y };
}

/** Where a position is in the field's arrays, if it was sent. */
export function fieldIndex(field: CompactField, position: Cell): number | undefined {
  const [x, y, floor] = [position.x - field.x, position.y - field.y, (position.floor ?? 0) - field.floor];
  const index = (floor * field.height + y) * field.width + x;
  return x >= 0 && x < field.width && y >= 0 && y < field.height && index in field.directions ? index : undefined;
}

/** Where to go from there: the same cell at a goal, the far end of a link, or nowhere if there is no way. */
export function fieldNext(field: CompactField, position: Cell): Required<Cell> | undefined {
  const { x, y, floor = 0 } = position;
  const index = fieldIndex(field, position);
  if (index === undefined || field.directions[index] === FieldByte.NO_WAY) return undefined;
  if (field.directions[index] === FieldByte.BY_LINK) {
    const to = field.links.find(({ from }) => from?.x === x && from.y === y && from.floor === floor)?.to;
    return to && { x: to.x, y: to.y, floor: to.floor };
  }
  const step = stepOf(field.directions[index]);
  return { x: x + step.x, y: y + step.y, floor };
}

// In a buffer of its own, since floats must be aligned.
function join(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let next = 0;
  for (const piece of pieces) {
    whole.set(piece, next);
    next += piece.length;
  }
  return whole;
}

export function compactField(field: GetFlowFieldResponse, floor: number): CompactField {
  const { mapUid, mapVersion, x, y, width, height, links } = field;
  const { buffer } = join(field.costFloats);
  if (endianness() === "BE") Buffer.from(buffer).swap32();
  const costs = new Float32Array(buffer);
  return { mapUid, mapVersion, x, y, width, height, directions: join(field.directionBytes), costs, links, floor };
}

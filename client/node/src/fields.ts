// Flow fields as typed arrays.

import { endianness } from "node:os";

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

export function compactField(field: GetFlowFieldResponse): CompactField {
  const { mapUid, mapVersion, x, y, width, height, links } = field;
  const { buffer } = join(field.costFloats);
  if (endianness() === "BE") Buffer.from(buffer).swap32();
  const costs = new Float32Array(buffer);
  return { mapUid, mapVersion, x, y, width, height, directions: join(field.directionBytes), costs, links };
}

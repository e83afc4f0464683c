// What a client must opt into.

import { isMessage } from "@bufbuild/protobuf";

import { Feature } from "./wayline/v1/common_pb.js";

/** This will not grow, so no later release opts a program into more. */
export const GRID_FEATURES: readonly Feature[] = Object.freeze([Feature.LINKS, Feature.FLOORS, Feature.HEXES]);

/** A copy of the request, with `features` unless it lists some of its own. */
export function optIn<Request extends object>(request: Request, features: readonly Feature[]): Request {
  const { features: own = [] } = request as { features?: Feature[] };
  const listed = own.length > 0 ? own : features;
  return { ...(listed.includes(Feature.FLOORS) ? request : withoutFloors(request)), features: listed };
}

/**
 * A game may pass its own objects as cells. In one that has not opted into floors, their `floor`
 * means something else, such as which map they are on.
 */
function withoutFloors<T>(value: T): T {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || isMessage(value)) return value;
  if (Array.isArray(value)) return (typeof value[0] === "object" ? value.map(withoutFloors) : value) as T;
  if ("x" in value || "y" in value) {
    const { x, y, width, height } = value as Record<string, unknown>;
    return "floor" in value ? ({ x, y, width, height } as T) : value;
  }
  const copy: Record<string, unknown> = {};
  for (const [name, member] of Object.entries(value)) copy[name] = withoutFloors<unknown>(member);
  return copy as T;
}

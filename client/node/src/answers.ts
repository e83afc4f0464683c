// Results, and the packed lists of their answers as plain values.

import { type Cell, type Point, type Position, unpackCells, unpackPlaces, unpackPoints } from "./cells.js";
import { WaylineError } from "./errors.js";
import type { Answer, AnswerKind } from "./requests.js";
import type { ExplainAnswer, MatrixAnswer, Result } from "./wayline/v1/queries_pb.js";
import type { CrowdAnswer, PlanAnswer } from "./wayline/v1/units_pb.js";

/** The answer in a result, which must be of that kind if one is named. An error is thrown. */
export function answerOf<Kind extends AnswerKind>(result: Result, kind?: Kind): Answer<Kind> {
  if (result.kind.case === "error") throw new WaylineError(result.kind.value);
  if (!result.kind.case || result.kind.case !== (kind ?? result.kind.case)) {
    throw new TypeError(`the result holds ${result.kind.case ?? "nothing"}, not ${kind ?? "an answer"}`);
  }
  return result.kind.value as Answer<Kind>;
}

/** A row of costs for each start, with Infinity where there is no path. */
export function matrixRows({ costs }: MatrixAnswer, goalCount: number): number[][] {
  return split(costs, Array<number>(costs.length / goalCount).fill(goalCount));
}

/** For each unit, its cell at each tick from 0 until it arrives for good. */
export function planRoutes({ xy, floors, arrivalTicks }: PlanAnswer): Required<Cell>[][] {
  return split(unpackPlaces(xy, floors), arrivalTicks.map((ticks) => ticks + 1));
}

/** On a mesh, each `y` is along the world's z. */
export function crowdVelocities({ velocities }: CrowdAnswer): Position[] {
  return unpackCells(velocities);
}

/** Every cell that the unit can reach. */
export function regionPlaces({ region }: ExplainAnswer): Required<Cell>[] {
  return region.flatMap(({ rect, bits }) => {
    const places = [];
    for (let i = 0; rect && i < rect.width * rect.height; i++) {
      if ((bits[i >> 3] >> (i & 7)) & 1) {
        places.push({ x: rect.x + (i % rect.width), y: rect.y + Math.floor(i / rect.width), floor: rect.floor });
      }
    }
    return places;
  });
}

/** The same on a mesh, as polygons. */
export function regionPolygons({ regionXyz, regionCornerCounts }: ExplainAnswer): Point[][] {
  return split(unpackPoints(regionXyz), regionCornerCounts);
}

function split<T>(items: readonly T[], lengths: readonly number[]): T[][] {
  let end = 0;
  return lengths.map((length) => items.slice(end, (end += length)));
}

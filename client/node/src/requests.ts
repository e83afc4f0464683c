// Shorthand for the common requests.

import { create, type MessageInitShape } from "@bufbuild/protobuf";

import type { Cell } from "./cells.js";
import { type Layout, LayoutSchema, type LinkSchema, type ObstacleSchema, type TerrainSchema } from "./wayline/v1/maps_pb.js";
import type { BatchSchema, GroupSchema } from "./wayline/v1/paths_pb.js";
import type { QuerySchema } from "./wayline/v1/queries_pb.js";

export type BatchInit = MessageInitShape<typeof BatchSchema>;
export type GroupInit = MessageInitShape<typeof GroupSchema>;
export type LinkInit = MessageInitShape<typeof LinkSchema>;
export type ObstacleInit = MessageInitShape<typeof ObstacleSchema>;
export type QueryInit = MessageInitShape<typeof QuerySchema>;
export type TerrainInit = MessageInitShape<typeof TerrainSchema>;

export interface Grid {
  layout: Layout;
  /** Terrain ids, row by row from the top left and floor by floor. */
  cells: Uint8Array;
}

/** A query for the way to a goal, or to the cheapest of several. */
export function pathQuery(
  start: Cell,
  goals: Cell | Cell[],
  { id, rangeCells, seeker }: { id?: bigint; rangeCells?: number; seeker?: string } = {},
): QueryInit {
  return { id, seeker, kind: { case: "path", value: { start, goals: [goals].flat(), rangeCells } } };
}

/** A map drawn in "." (open), "#" (blocked) and the symbols of `terrains`. */
export function gridOfRows(rows: readonly string[], terrains: readonly TerrainInit[] = []): Grid {
  if (rows.length === 0) throw new RangeError("a map needs at least one row");
  const all = [{ symbol: ".", cost: 1 }, { symbol: "#", blocked: true }, ...terrains];
  const legend = [...new Map(all.map((terrain) => [terrain.symbol, terrain])).values()];
  const ids = new Map(legend.map((terrain, id) => [terrain.symbol, id]));
  const width = Array.from(rows[0]).length;
  const cells = new Uint8Array(width * rows.length);
  rows.forEach((row, y) => {
    const symbols = Array.from(row);
    if (symbols.length !== width) {
      throw new RangeError(`row ${y} has ${symbols.length} cells, but row 0 has ${width}`);
    }
    symbols.forEach((symbol, x) => {
      const id = ids.get(symbol);
      if (id === undefined) throw new RangeError(`row ${y} has the symbol '${symbol}'; give it a terrain`);
      cells[y * width + x] = id;
    });
  });
  return { layout: create(LayoutSchema, { width, height: rows.length, legend }), cells };
}

/** As `gridOfRows`, with the rows of each floor from 0. */
export function gridOfFloors(floors: readonly (readonly string[])[], terrains: readonly TerrainInit[] = []): Grid {
  if (floors.length === 0) throw new RangeError("a map needs at least one floor");
  const grids = floors.map((rows) => gridOfRows(rows, terrains));
  const sizes = grids.map(({ layout }) => `${layout.width} x ${layout.height}`);
  const odd = sizes.findIndex((size) => size !== sizes[0]);
  if (odd >= 0) throw new RangeError(`floor ${odd} is ${sizes[odd]}, but floor 0 is ${sizes[0]}`);
  const layout = { ...grids[0].layout, floors: grids.length };
  return { layout, cells: Buffer.concat(grids.map((grid) => grid.cells)) };
}

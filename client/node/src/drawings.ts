// Maps that a program writes out: rows of text, or polygons.

import type { Point } from "./cells.js";
import { build, type Init } from "./shorthand.js";
import { type Layout, LayoutSchema, type Terrain, Topology } from "./wayline/v1/maps_pb.js";
import { type MeshChunk, MeshChunkSchema } from "./wayline/v1/meshes_pb.js";

export type TerrainInit = Init<Terrain>;

export interface Grid {
  layout: Layout;
  /** Terrain ids, row by row from the top left and floor by floor. */
  cells: Uint8Array;
}

export interface Mesh {
  layout: Layout;
  mesh: MeshChunk;
}

/** A map drawn in "." (open), "#" (blocked) and the symbols of `terrains`. */
export function gridOfRows(rows: readonly string[], terrains: readonly TerrainInit[] = []): Grid {
  if (rows.length === 0) throw new RangeError("a map needs at least one row");
  const legend = legendOf(terrains);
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
  return { layout: build(LayoutSchema, { width, height: rows.length, legend }), cells };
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

/** A mesh of convex polygons. `symbols` gives each its terrain, which is otherwise ".". */
export function meshOfPolygons(
  polygons: readonly (readonly Point[])[],
  terrains: readonly TerrainInit[] = [],
  symbols: readonly string[] = polygons.map(() => "."),
): Mesh {
  if (symbols.length !== polygons.length) {
    throw new RangeError(`there are ${polygons.length} polygons, but ${symbols.length} symbols`);
  }
  const legend = legendOf(terrains);
  const ids = symbols.map((symbol) => legend.findIndex((terrain) => terrain.symbol === symbol));
  if (ids.includes(-1))
    throw new RangeError(`a polygon has the symbol '${symbols[ids.indexOf(-1)]}'; give it a terrain`);
  const vertices: Point[] = [];
  const numbers = new Map<string, number>();
  const corners = polygons.flat().map((point) => {
    const key = `${point.x},${point.y},${point.z}`;
    const number = numbers.get(key) ?? vertices.push(point) - 1;
    numbers.set(key, number);
    return number;
  });
  const cornerCounts = polygons.map((polygon) => polygon.length);
  return {
    layout: build(LayoutSchema, { topology: Topology.MESH, legend }),
    mesh: build(MeshChunkSchema, { vertices, cornerCounts, corners, terrains: ids }),
  };
}

function legendOf(terrains: readonly TerrainInit[]): TerrainInit[] {
  const all = [{ symbol: ".", cost: 1 }, { symbol: "#", blocked: true }, ...terrains];
  return [...new Map(all.map((terrain) => [terrain.symbol, terrain])).values()];
}

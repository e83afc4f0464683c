// A client's copy of a map, and the messages that put one.

import { create, toBinary } from "@bufbuild/protobuf";

import type { Cell } from "./cells.js";
import type { Grid, Mesh } from "./drawings.js";
import { build, type Init } from "./shorthand.js";
import {
  type Furnishings,
  FurnishingsSchema,
  type Layout,
  LayoutSchema,
  type Link,
  type MapInfo,
  MapInfoSchema,
  type PutMapHeader,
  type PutMapRequest,
  PutMapRequestSchema,
  type Terrain,
  Topology,
} from "./wayline/v1/maps_pb.js";
import { MeshChunkSchema, type MeshLink, type MeshObstacle } from "./wayline/v1/meshes_pb.js";
import type { Patch, WatchMapResponse } from "./wayline/v1/watch_pb.js";

export type PlacedMap = MapInfo & { layout: Layout };

const CHUNK_BYTES = 1 << 20;
const NUMBERS_PER_CHUNK = CHUNK_BYTES / 8;

/** One version of a map. */
export class MapData {
  info: PlacedMap = { ...create(MapInfoSchema), layout: create(LayoutSchema) };
  /** Of a grid: terrain ids, row by row and floor by floor, with obstacles painted in. */
  cells = new Uint8Array();
  /** Of a mesh: the polygons as they were put, and the obstacles by name. */
  mesh = create(MeshChunkSchema);
  readonly obstacles = new Map<string, MeshObstacle>();
  /** By name. Empty unless the client has opted into links. */
  readonly links = new Map<string, Link | MeshLink>();
  /** With the uid and the version, it is where a watch resumes. */
  digest = 0n;

  get version(): bigint {
    return this.info.version;
  }

  /** Where a cell is in `cells`, if it is on the map. */
  indexOf(cell: Cell): number | undefined {
    return indexOf(this.info.layout, cell);
  }

  terrainAt(cell: Cell): Terrain | undefined {
    const index = this.indexOf(cell);
    return index === undefined ? undefined : this.info.layout.legend[this.cells[index]];
  }

  /** On the map, and not blocked by the legend. */
  isOpen(cell: Cell): boolean {
    return this.terrainAt(cell)?.blocked === false;
  }

  /** Takes an update of a watch. One that does not fit throws, and changes nothing. */
  apply(update: WatchMapResponse): void {
    const { snapshot, uid, version } = update;
    if (!snapshot && uid !== this.info.uid) throw new RangeError("this update is for another map than the one held");
    const layout = snapshot?.layout ?? this.info.layout;
    if (!update.patches.every((patch) => fits(patch, layout))) {
      throw new RangeError("a patch of the update does not fit the map");
    }
    if (snapshot) {
      this.cells = new Uint8Array(layout.width * layout.height * Math.max(layout.floors, 1));
      this.mesh = update.mesh ?? create(MeshChunkSchema);
      this.links.clear();
      this.obstacles.clear();
    }
    const countBlocked = (row: Uint8Array) => row.reduce((sum, id) => sum + Number(layout.legend[id].blocked), 0);
    let moreBlocked = 0;
    for (const { rect, cells } of update.patches) {
      for (let y = 0; rect && y < rect.height; y++) {
        const at = (rect.floor * layout.height + rect.y + y) * layout.width + rect.x;
        const row = cells.subarray(y * rect.width, (y + 1) * rect.width);
        if (!snapshot) moreBlocked += countBlocked(row) - countBlocked(this.cells.subarray(at, at + rect.width));
        this.cells.set(row, at);
      }
    }
    const linksBefore = this.links.size;
    for (const name of update.removedLinks) this.links.delete(name);
    for (const name of update.removedMeshObstacles) this.obstacles.delete(name);
    for (const link of [...update.placedLinks, ...update.placedMeshLinks]) this.links.set(link.name, link);
    for (const obstacle of update.placedMeshObstacles) this.obstacles.set(obstacle.name, obstacle);
    const blockedCells = this.info.blockedCells + BigInt(moreBlocked);
    const links = this.info.links + this.links.size - linksBefore;
    this.info = { ...(snapshot ?? { ...this.info, blockedCells, links }), layout, uid, version };
    this.digest = update.digest;
  }
}

/** The messages that put a map, each of about 1 MiB at most. */
export function* upload(header: Init<PutMapHeader>, ground: Grid | Mesh, furnishings: Init<Furnishings>) {
  const message = (part: Init<PutMapRequest>) => toBinary(PutMapRequestSchema, build(PutMapRequestSchema, part));
  const layout = build(LayoutSchema, ground.layout);
  if (layout.floors === 1) layout.floors = 0; // It goes without saying, and release 1 would refuse the field.
  const mesh = "mesh" in ground ? build(MeshChunkSchema, ground.mesh) : undefined;
  const counts = mesh && {
    ...layout.mesh,
    vertices: mesh.verticesXyz.length / 3,
    polygons: mesh.cornerCounts.length,
    corners: mesh.corners.length,
    detailTriangles: mesh.detailCorners.length / 3,
  };
  yield message({
    header: { ...header, layout: counts ? { ...layout, topology: Topology.MESH, mesh: counts } : layout },
  });

  let pieces: Uint8Array[] = []; // Encoded messages merge when they are joined.
  let bytes = 0;
  for (const [name, list] of listsOf(build(FurnishingsSchema, furnishings))) {
    for (const one of list) {
      bytes += pieces[pieces.push(message({ furnishings: { [name]: [one] } })) - 1].length;
      if (bytes < CHUNK_BYTES) continue;
      yield Buffer.concat(pieces);
      [pieces, bytes] = [[], 0];
    }
  }
  if (bytes > 0) yield Buffer.concat(pieces);

  for (const [name, numbers] of listsOf(mesh ?? {})) {
    for (let at = 0; at < numbers.length; at += NUMBERS_PER_CHUNK) {
      yield message({ mesh: { [name]: numbers.slice(at, at + NUMBERS_PER_CHUNK) } });
    }
  }
  if ("mesh" in ground) return;
  for (let at = 0; at < ground.cells.length; at += CHUNK_BYTES) {
    yield message({ cells: ground.cells.subarray(at, at + CHUNK_BYTES) });
  }
}

function listsOf(message: object): [string, unknown[]][] {
  return Object.entries(message).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
}

function indexOf({ width, height, floors }: Layout, { x, y, floor = 0 }: Cell): number | undefined {
  if (![x, y, floor].every(Number.isInteger)) throw new TypeError("a cell's x, y and floor are whole numbers");
  const inside = x >= 0 && x < width && y >= 0 && y < height && floor >= 0 && floor < Math.max(floors, 1);
  return inside ? (floor * height + y) * width + x : undefined;
}

function fits({ rect, cells }: Patch, layout: Layout): boolean {
  if (cells.length !== (rect && rect.width * rect.height)) return false;
  const last = rect && { x: rect.x + rect.width - 1, y: rect.y + rect.height - 1, floor: rect.floor };
  const onMap = [rect, last].every((corner) => corner && indexOf(layout, corner) !== undefined);
  return onMap && cells.every((id) => id < layout.legend.length);
}

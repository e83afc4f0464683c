// One line for each change to a map. `Client.edit` applies several as one.

import type { Cell, Point, Rect } from "./cells.js";
import { required } from "./checks.js";
import type { Init } from "./shorthand.js";
import type { Change, Link, Obstacle } from "./wayline/v1/maps_pb.js";
import type { MeshLink } from "./wayline/v1/meshes_pb.js";

export type ChangeInit = Init<Change>;
export type LinkInit = Init<Link>;
export type ObstacleInit = Init<Obstacle>;

/** Gives the rectangles a terrain: "#" blocks them and "." opens them. */
export function paint(where: Rect | readonly Rect[], symbol: string): ChangeInit {
  return { paint: required("paint", { rects: rectsOf(where), terrain: symbol }) };
}

/** Blocks the rectangles until the obstacle is removed or placed elsewhere. */
export function placeObstacle(name: string, where: Rect | readonly Rect[], fields?: ObstacleInit): ChangeInit {
  return { placeObstacle: { ...fields, name, rects: rectsOf(where) } };
}

/** An obstacle that gives its terrain only to passable cells, and so never opens a wall. */
export function placeHazard(name: string, where: Rect | readonly Rect[], symbol: string): ChangeInit {
  return placeObstacle(name, where, required("hazard", { terrain: symbol, hazard: true }));
}

/** An obstacle on a mesh, between two opposite corners. */
export function placeBox(name: string, min: Point, max: Point): ChangeInit {
  return { placeMeshObstacle: { name, box: required("box", { min, max }) } };
}

/** An upright obstacle on a mesh. `base` is the centre of its foot. */
export function placeCylinder(name: string, base: Point, radius: number, height: number): ChangeInit {
  return { placeMeshObstacle: { name, cylinder: required("cylinder", { base, radius, height }) } };
}

/** Of any shape, or a hazard. */
export function removeObstacle(name: string): ChangeInit {
  return { removeObstacle: name };
}

/** It is one-way, unless `twoWay` is given. A name in use moves that link. */
export function placeLink(name: string, from: Cell, to: Cell, cost = 1, fields?: LinkInit): ChangeInit {
  return { placeLink: { ...fields, ...required("link", { name, from, to, cost }) } };
}

export function placeMeshLink(name: string, from: Point, to: Point, cost = 1, fields?: Init<MeshLink>): ChangeInit {
  return { placeMeshLink: { ...fields, ...required("link", { name, from, to, cost }) } };
}

export function removeLink(name: string): ChangeInit {
  return { removeLink: name };
}

/** Only what is plainly a cell becomes one cell: `{ x, y, w, h }` is left to be refused. */
function rectsOf(where: Rect | readonly Rect[]): Rect[] {
  return [where].flat().map((rect) => {
    const isCell = Object.keys(rect).every((key) => ["x", "y", "floor", "$typeName"].includes(key));
    return isCell && !("width" in rect) ? { x: rect.x, y: rect.y, floor: rect.floor, width: 1, height: 1 } : rect;
  });
}

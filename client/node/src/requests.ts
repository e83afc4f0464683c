// One line for each query. The last argument holds any other fields of the query, such as `id`, `seeker`,
// `avoid` or `rangeCells`, in the forms of shorthand.ts. The proto files say what each means.

import type { Cell, Point, Position } from "./cells.js";
import { required } from "./checks.js";
import { type Init, nest } from "./shorthand.js";
import type { Profile } from "./wayline/v1/common_pb.js";
import type { MeshOptions } from "./wayline/v1/meshes_pb.js";
import { type Batch, type Group, GroupSchema } from "./wayline/v1/paths_pb.js";
import { type PathAnswer, type PathOptions, type Query, QuerySchema, type Result } from "./wayline/v1/queries_pb.js";

export type BatchInit = Init<Batch>;
export type GroupInit = Init<Group>;
export type QueryInit = Init<Query>;

type QueryKind = NonNullable<Query["kind"]["case"]>;
export type AnswerKind = Exclude<Result["kind"]["case"], "error" | undefined>;
export type Answer<Kind extends AnswerKind> = Extract<Result["kind"], { case: Kind }>["value"];

declare const answeredBy: unique symbol;
/** A query whose type tells `ask` which kind of answer it gets. */
export type Question<Kind extends AnswerKind> = QueryInit & { [answeredBy]?: Kind };

/** The fields of a query of this kind. */
export type QueryFields<Kind extends QueryKind> = Pick<
  QueryInit,
  "id" | "seeker" | "avoid" | "avoidXy" | "avoidFloors"
> &
  Init<Extract<Query["kind"], { case: Kind }>["value"]>;
/** Those of a group, with those of its profile and its options. */
export type GroupFields = GroupInit & Init<Profile> & Init<PathOptions> & Init<MeshOptions>;

/** Queries that share a map and a kind of unit, which takes fields such as `{ sizeCells: 2, smooth: true }`. */
export function group(map: string, queries: readonly QueryInit[], fields: GroupFields = {}): GroupInit {
  return nest(GroupSchema, { ...fields, ...required("Group", { map, queries }) }, "profile", "options", "meshOptions");
}

/** A query of any kind, by its name in the proto. Nothing in `needed` may be missing. */
export function query<Kind extends QueryKind>(
  kind: Kind,
  needed: QueryFields<Kind>,
  fields?: QueryFields<Kind>,
): QueryInit {
  const { [kind as string]: value = {}, ...rest } = nest(QuerySchema, { ...fields, ...required(kind, needed) }, kind);
  return { ...rest, kind: { case: kind, value } } as QueryInit;
}

/** The way to a goal, or to the cheapest of several. With none, it takes the group's. */
export function pathQuery(start: Cell, goals: Cell | readonly Cell[], fields?: QueryFields<"path">): Question<"path"> {
  return query("path", { start, goals: [goals].flat() }, fields);
}

/** Why that path query has no path, and what would give it one. */
export function explainQuery(
  start: Cell,
  goals: Cell | readonly Cell[],
  { omitRegion, ...fields }: QueryFields<"path"> & { omitRegion?: boolean } = {},
): Question<"explain"> {
  return explained(pathQuery(start, goals, fields), omitRegion);
}

export function sightQuery(from: Cell, to: Cell, fields?: QueryFields<"sight">): Question<"sight"> {
  return query("sight", { from, to }, fields);
}

export function reachableQuery(start: Cell, goal: Cell, fields?: QueryFields<"reachable">): Question<"reachable"> {
  return query("reachable", { start, goal }, fields);
}

export function areaQuery(start: Cell, maxCost: number, fields?: QueryFields<"area">): Question<"area"> {
  return query("area", { start, maxCost }, fields);
}

export function randomCellQuery(
  start: Cell,
  radiusCells: number,
  seed: bigint | number,
  fields?: QueryFields<"randomCell">,
): Question<"randomCell"> {
  return query("randomCell", { start, radiusCells, seed }, fields);
}

export function fleeQuery(
  start: Cell,
  threats: readonly Cell[],
  distanceCells: number,
  fields?: QueryFields<"flee">,
): Question<"path"> {
  return query("flee", { start, threats, distanceCells }, fields);
}

/** Meets a target that walks `route` from where it is now. Speeds are in cost a second. */
export function interceptQuery(
  start: Cell,
  route: readonly Cell[],
  speed: number,
  targetSpeed: number,
  fields?: QueryFields<"intercept">,
): Question<"path"> {
  return query("intercept", { start, route, speedCostPerSecond: speed, targetSpeedCostPerSecond: targetSpeed }, fields);
}

/** Whether the cells can still be walked, or an earlier answer by the same links. */
export function validateQuery(
  path: PathAnswer | readonly Cell[],
  fields?: QueryFields<"validate">,
): Question<"validate"> {
  if (!("xy" in path)) return query("validate", { cells: path }, fields);
  const { xy, floors, links, anyAngle } = path;
  return query("validate", { xy, floors, links, anyAngle }, fields);
}

/** The cost from each start to each goal. With no goals, it takes the group's. */
export function matrixQuery(
  starts: readonly Cell[],
  goals: readonly Cell[],
  fields?: QueryFields<"matrix">,
): Question<"matrix"> {
  return query("matrix", { starts, goals }, fields);
}

/** A different goal for each start, at the least total cost. */
export function assignmentQuery(
  starts: readonly Cell[],
  goals: readonly Cell[],
  fields?: QueryFields<"matrix">,
): Question<"matrix"> {
  return matrixQuery(starts, goals, { assign: true, omitCosts: true, ...fields });
}

export function steerQuery(
  position: Position,
  velocity: Position,
  radius: number,
  goal: Position,
  fields?: QueryFields<"steer">,
): Question<"steer"> {
  const unit = required("steer", { position, velocityCellsPerSecond: velocity, radiusCells: radius });
  return query("steer", { unit, goal }, fields);
}

export function meshPathQuery(
  start: Point,
  goals: Point | readonly Point[],
  fields?: QueryFields<"meshPath">,
): Question<"path"> {
  return query("meshPath", { start, goals: [goals].flat() }, fields);
}

export function meshExplainQuery(
  start: Point,
  goals: Point | readonly Point[],
  { omitRegion, ...fields }: QueryFields<"meshPath"> & { omitRegion?: boolean } = {},
): Question<"explain"> {
  return explained(meshPathQuery(start, goals, fields), omitRegion);
}

export function meshNearestQuery(position: Point, fields?: QueryFields<"meshNearest">): Question<"meshPoint"> {
  return query("meshNearest", { position }, fields);
}

export function meshHeightQuery(position: Point, fields?: QueryFields<"meshHeight">): Question<"meshPoint"> {
  return query("meshHeight", { position }, fields);
}

export function meshRaycastQuery(from: Point, to: Point, fields?: QueryFields<"meshRaycast">): Question<"meshRaycast"> {
  return query("meshRaycast", { from, to }, fields);
}

export function meshReachableQuery(
  start: Point,
  goal: Point,
  fields?: QueryFields<"meshReachable">,
): Question<"reachable"> {
  return query("meshReachable", { start, goal }, fields);
}

export function meshRandomPointQuery(
  start: Point,
  radius: number,
  seed: bigint | number,
  fields?: QueryFields<"meshRandomPoint">,
): Question<"meshPoint"> {
  return query("meshRandomPoint", { start, radius, seed }, fields);
}

export function meshValidateQuery(
  path: PathAnswer | readonly Point[],
  fields?: QueryFields<"meshValidate">,
): Question<"meshValidate"> {
  return query("meshValidate", "xyz" in path ? { xyz: path.xyz, links: path.links } : { points: path }, fields);
}

export function meshMatrixQuery(
  starts: readonly Point[],
  goals: readonly Point[],
  fields?: QueryFields<"meshMatrix">,
): Question<"matrix"> {
  return query("meshMatrix", { starts, goals }, fields);
}

export function meshAssignmentQuery(
  starts: readonly Point[],
  goals: readonly Point[],
  fields?: QueryFields<"meshMatrix">,
): Question<"matrix"> {
  return meshMatrixQuery(starts, goals, { assign: true, omitCosts: true, ...fields });
}

function explained({ kind: question, ...rest }: QueryInit, omitRegion?: boolean): QueryInit {
  return { ...rest, kind: { case: "explain", value: { question, omitRegion } } } as QueryInit;
}

// Many units at once: squads and plans on cells, and crowds of discs. See units.proto.

import { crowdVelocities } from "./answers.js";
import type { Cell, Point, Position } from "./cells.js";
import { refuseUnknown } from "./checks.js";
import { query, type QueryFields, type Question } from "./requests.js";
import { build, type Init } from "./shorthand.js";
import { type Profile, Vector2Schema, Vector3Schema } from "./wayline/v1/common_pb.js";
import type { CrowdAnswer, GridUnits } from "./wayline/v1/units_pb.js";

/** A unit on cells. With no goal it stays, but steps aside for others unless it is `fixed`. */
export interface PlanUnit {
  /** A plan takes no notice of it. */
  id?: bigint | number;
  cell: Cell;
  goal?: Cell;
  fixed?: boolean;
  /** These two default to the group's. */
  sizeCells?: number;
  profile?: Init<Profile>;
}

export interface Unit extends PlanUnit {
  id: bigint | number;
  ticksPerStep?: number;
  priority?: number;
}

/** A disc. Its positions are in cells on a grid, and points with a `z` on a mesh. */
export interface CrowdUnit {
  id: bigint | number;
  position: Position | Point;
  goal?: Position | Point;
  radius: number;
  maxSpeed: number;
  /** On a mesh, its `y` is along the world's z. */
  velocity?: Position;
  priority?: number;
  floor?: number;
  goalFloor?: number;
}

const PLAN_KEYS = ["id", "cell", "goal", "fixed", "sizeCells", "profile"];
const SQUAD_KEYS = [...PLAN_KEYS, "ticksPerStep", "priority"];
const CROWD_KEYS = ["id", "position", "goal", "radius", "maxSpeed", "velocity", "priority", "floor", "goalFloor"];

/** One step for each unit. Use the same seeker on every tick. */
export function squadQuery(seeker: string, units: readonly Unit[], fields?: QueryFields<"squad">): Question<"squad"> {
  const needed = {
    seeker,
    units: gridUnits(units, SQUAD_KEYS),
    ids: units.map((unit) => unit.id),
    ticksPerStep: optional(units.map((unit) => unit.ticksPerStep ?? 0)),
    priorities: optional(units.map((unit) => unit.priority ?? 0)),
  };
  return query("squad", needed, fields);
}

/** A whole route for each unit. It takes `budgetMs` and `seed`. */
export function planQuery(units: readonly PlanUnit[], fields?: QueryFields<"plan">): Question<"plan"> {
  return query("plan", { units: gridUnits(units, PLAN_KEYS) }, fields);
}

/** A velocity for each disc, to hold for `seconds`. Use the same seeker on every tick. */
export function crowdQuery(
  seeker: string,
  seconds: number,
  units: readonly CrowdUnit[],
  fields?: QueryFields<"crowd">,
): Question<"crowd"> {
  for (const unit of units) refuseUnknown("a crowd's unit", unit, CROWD_KEYS);
  const onMesh = units.some((unit) => "z" in unit.position);
  const flat = (position: Position) => (onMesh ? triple(position) : pair(position));
  const positions = units.flatMap((unit) => flat(unit.position));
  const goals = units.flatMap((unit) => flat(unit.goal ?? unit.position));
  const needed = {
    seeker,
    seconds,
    ids: units.map((unit) => unit.id),
    ...(onMesh ? { xyz: positions, goalsXyz: goals } : { xy: positions, goalsXy: goals }),
    floors: optional(units.map((unit) => unit.floor ?? 0)),
    goalsFloors: optional(units.map((unit) => unit.goalFloor ?? 0)),
    velocities: units.flatMap(({ velocity }) => (velocity ? levelPair(velocity) : [0, 0])),
    radii: units.map((unit) => unit.radius),
    maxSpeeds: units.map((unit) => unit.maxSpeed),
    priorities: optional(units.map((unit) => unit.priority ?? 0)),
    idle: optional(units.map((unit) => !unit.goal)),
  };
  return query("crowd", needed, fields);
}

/** Plays a tick: each disc takes its velocity and moves, or goes to the far end of its link. */
export function moveUnits(units: readonly CrowdUnit[], crowd: CrowdAnswer, seconds: number): void {
  crowdVelocities(crowd).forEach((velocity, index) => {
    const unit = units[index];
    const { position } = unit;
    const x = position.x + velocity.x * seconds;
    unit.velocity = velocity;
    unit.position =
      "z" in position
        ? { x, y: crowd.heights[index], z: position.z + velocity.y * seconds }
        : { x, y: position.y + velocity.y * seconds };
  });
  for (const { unit, exit, exitFloor, meshExit } of crowd.links) {
    if (meshExit) units[unit].position = { x: meshExit.x, y: meshExit.y, z: meshExit.z };
    else if (exit) Object.assign(units[unit], { position: { x: exit.x, y: exit.y }, floor: exitFloor });
  }
}

function gridUnits(units: readonly PlanUnit[], keys: readonly string[]): Init<GridUnits> {
  for (const unit of units) refuseUnknown("a unit", unit, keys);
  const written = units.map(({ profile }) => profile && JSON.stringify(profile));
  const kinds = [...new Set(written.filter(Boolean))];
  return {
    cells: units.map((unit) => unit.cell),
    goals: units.map((unit) => unit.goal ?? unit.cell),
    idle: optional(units.map((unit) => !unit.goal)),
    fixed: optional(units.map((unit) => unit.fixed ?? false)),
    sizesCells: optional(units.map((unit) => unit.sizeCells ?? 0)),
    profileNumbers: optional(written.map((kind) => kinds.indexOf(kind) + 1)),
    profiles: kinds.map((kind) => units[written.indexOf(kind)].profile ?? {}),
  };
}

/** A list that may stay empty while every unit has the default. */
function optional<T>(values: T[]): T[] {
  return values.some(Boolean) ? values : [];
}

function pair(position: Position): number[] {
  const { x, y } = build(Vector2Schema, position);
  return [x, y];
}

function levelPair(velocity: Position): number[] {
  if ("z" in velocity) throw new TypeError("a crowd's velocity has no z: on a mesh, its y is along the world's z");
  return pair(velocity);
}

function triple(position: Position): number[] {
  if (!("z" in position)) throw new TypeError("on a mesh, each of a crowd's positions and goals needs a z");
  const { x, y, z } = build(Vector3Schema, position as Point);
  return [x, y, z];
}

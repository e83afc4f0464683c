// Messages from plain objects. The proto's descriptors say what each field takes, and anything else is
// refused with a TypeError that names the place. Besides the message's own form:
//
// - A cell, a rectangle or a point may be any object that has all of its coordinates.
// - A terrain is its symbol, and `costs: { "~": 3, "=": Infinity }` prices one and blocks another.
// - An enum is its number, or the end of its name: `encoding: "cells"`.
// - `avoid: [cells]` fills `avoidXy` and `avoidFloors`, and so for every packed list. Plain `xy` is
//   `cells`, and plain `xyz` is `points`.
// - The member of a `oneof` may stand under its own name, in place of `{ case, value }`.

import {
  create,
  type DescField,
  type DescMessage,
  isMessage,
  type Message,
  type MessageShape,
} from "@bufbuild/protobuf";

import type { Cell, Point } from "./cells.js";
import { enumValue, mismatch, refuseUnknown, scalar, unknownName } from "./checks.js";
import { CellSchema, type CostOverride, Feature, type TerrainRef, Vector3Schema } from "./wayline/v1/common_pb.js";

/** What may stand for a message. */
export type Init<M> = { [K in Exclude<keyof M, keyof Message>]?: Loose<M[K]> } & {
  [K in keyof M as PackedName<K>]?: readonly (K extends `${string}z` ? Point : Cell)[];
} & { [C in Members<M> as C["case"]]?: Loose<C["value"]> };

type PackedName<K> = K extends `${infer N}Xy` | `${infer N}Xyz`
  ? N
  : K extends "xy"
    ? "cells"
    : K extends "xyz"
      ? "points"
      : never;
type Members<M> = Extract<M[keyof M], { case: string; value: unknown }>;
type Loose<V> = V extends bigint
  ? bigint | number
  : V extends number
    ? `${number}` extends `${V}`
      ? number
      : V | string
    : V extends TerrainRef
      ? string | Init<V>
      : V extends (infer Item)[]
        ? readonly Loose<Item>[] | (Item extends CostOverride ? Record<string, number> : never)
        : V extends Message
          ? Init<V>
          : V extends { case: string; value: infer Value }
            ? { case: V["case"]; value: Loose<Value> }
            : V;

type Fields = Record<string, unknown>;

interface Context {
  /** Where in the request the value stands. */
  at: string;
  /** The client's, for each message that takes some and lists none. */
  features: readonly Feature[];
  /** To a program that has not opted into floors, the `floor` of its own objects means something else. */
  floors: boolean;
}

const COORDINATES: Partial<Record<string, readonly string[]>> = {
  Cell: ["x", "y"],
  Rect: ["x", "y", "width", "height"],
  Vector2: ["x", "y"],
  Vector3: ["x", "y", "z"],
};

export function build<Schema extends DescMessage>(
  schema: Schema,
  init: Init<MessageShape<Schema>>,
  features: readonly Feature[] = [],
): MessageShape<Schema> {
  return message(schema, init, { at: schema.name, features, floors: true }) as MessageShape<Schema>;
}

/** Moves each field that `schema` lacks into the first of its messages `within` that has it. */
export function nest(schema: DescMessage, fields: object, ...within: string[]): Fields {
  const parts = within.map((name) => ({ name, schema: namesOf(schema).get(name)?.message ?? schema }));
  const nested: Fields = {};
  for (const [name, value] of Object.entries<unknown>({ ...fields })) {
    const part = namesOf(schema).has(name) ? undefined : parts.find((one) => namesOf(one.schema).has(name));
    if (part) {
      nested[part.name] = { ...(nested[part.name] ?? (fields as Fields)[part.name] ?? {}), [name]: value };
    } else if (namesOf(schema).has(name)) {
      nested[name] ??= value;
    } else {
      const known = [schema, ...parts.map((one) => one.schema)].flatMap((one) => [...namesOf(one).keys()]);
      throw unknownName(schema.name, name, known);
    }
  }
  return nested;
}

export function hasField(schema: DescMessage, name: string): boolean {
  return namesOf(schema).has(name);
}

const namesBySchema = new Map<DescMessage, Map<string, DescField>>();

/** Each name that a message takes, with the field that it fills. A oneof's name has its first member. */
function namesOf(schema: DescMessage): Map<string, DescField> {
  let names = namesBySchema.get(schema);
  if (!names) {
    names = new Map(schema.oneofs.map((oneof) => [oneof.localName, oneof.fields[0]]));
    for (const field of schema.fields) {
      const packed = { xy: "cells", xyz: "points" }[field.localName] ?? field.localName.replace(/Xyz?$/, "");
      if (!names.has(packed)) names.set(packed, field);
      names.set(field.localName, field);
    }
    namesBySchema.set(schema, names);
  }
  return names;
}

function message(schema: DescMessage, given: unknown, outer: Context): Fields {
  const init = schema.name === "TerrainRef" && typeof given === "string" ? { symbol: given } : given;
  if (typeof init !== "object" || init === null || Symbol.iterator in init || "then" in init) {
    throw mismatch(outer.at, given, `an object with the fields of a ${schema.name}`);
  }
  const fields = init as Fields;
  const names = namesOf(schema);
  const result = create(schema) as Fields;
  let context = outer;
  if (names.has("features")) {
    const own = valueOf(schema.field.features, fields.features ?? [], outer) as Feature[];
    const features = own.length > 0 ? own : [...outer.features];
    context = { ...outer, floors: features.includes(Feature.FLOORS) };
    result.features = features;
  }

  const coordinates = COORDINATES[schema.name];
  const whole = coordinates?.every((name) => fields[name] != null);
  if (!whole) {
    const keys = Object.keys(init).filter((key) => !key.startsWith("$"));
    const stranger = keys.find((key) => !names.has(key));
    // A coordinate may be left out for 0, but only where nothing suggests that it was meant to be there.
    const doubtful = stranger ?? keys.some((key) => fields[key] == null);
    if (coordinates && (doubtful || Object.getPrototypeOf(init) !== Object.prototype)) {
      throw mismatch(context.at, given, `an object with ${coordinates.join(", ")}`);
    }
    if (stranger !== undefined) throw unknownName(context.at, stranger, [...names.keys()]);
  }

  for (const [name, field] of names) {
    const value = fields[name];
    const ownFloor = name === "floor" && coordinates && !context.floors && !isMessage(init);
    if (value == null || name === "features" || ownFloor) continue;
    const inner = { ...context, at: `${context.at}.${name}` };
    if (name === field.oneof?.localName) setMember(result, ...memberOf(field.oneof.fields, value, inner), inner);
    else if (field.oneof) setMember(result, field, value, inner);
    else if (name !== field.localName) pack(result, field, value, inner);
    else if (field.fieldKind === "list") setList(result, name, valueOf(field, value, inner) as unknown[], inner);
    else result[name] = valueOf(field, value, inner);
  }
  return result;
}

function setList(result: Fields, name: string, items: unknown[], context: Context): void {
  if (items.length === 0) return;
  if ((result[name] as unknown[]).length > 0) throw new TypeError(`${context.at} is also given as a list of cells`);
  result[name] = items;
}

function memberOf(members: DescField[], oneof: unknown, context: Context): [DescField | undefined, unknown] {
  const { case: name, value } = oneof as Fields;
  refuseUnknown(context.at, oneof as object, ["case", "value"]);
  const member = members.find((one) => one.localName === name);
  if (!member && (name !== undefined || value !== undefined)) {
    throw mismatch(
      context.at,
      oneof,
      `{ case, value }, with a case of ${members.map((one) => one.localName).join(", ")}`,
    );
  }
  return [member, value];
}

function setMember(result: Fields, field: DescField | undefined, value: unknown, context: Context): void {
  if (!field?.oneof) return;
  const { case: earlier } = result[field.oneof.localName] as { case?: string };
  if (earlier) throw new TypeError(`${context.at} cannot stand beside '${earlier}'`);
  result[field.oneof.localName] = { case: field.localName, value: valueOf(field, value, context) };
}

function pack(result: Fields, field: DescField, positions: unknown, context: Context): void {
  const schema = field.localName.endsWith("z") ? Vector3Schema : CellSchema;
  const each = listOf(positions, context, (one, inner) => message(schema, one, inner));
  result[field.localName] = each.flatMap(({ x, y, z }) => (z === undefined ? [x, y] : [x, y, z]));
  if (each.some(({ floor }) => floor)) {
    result[field.localName.replace(/^xy$/, "floors").replace(/Xy$/, "Floors")] = each.map(({ floor }) => floor);
  }
}

function listOf<T>(values: unknown, context: Context, convert: (value: unknown, context: Context) => T): T[] {
  if (typeof values !== "object" || values === null || !(Symbol.iterator in values)) {
    throw mismatch(context.at, values, "a list");
  }
  return Array.from(values as Iterable<unknown>, (one, i) => convert(one, { ...context, at: `${context.at}[${i}]` }));
}

function valueOf(field: DescField, value: unknown, context: Context): unknown {
  const single = (one: unknown, inner: Context) => {
    if (field.message) return message(field.message, one, inner);
    return field.enum ? enumValue(field.enum, one, inner.at) : scalar(field.scalar, one, inner.at);
  };
  const plain = typeof value === "object" && value !== null && !(Symbol.iterator in value);
  if (field.fieldKind === "map") {
    if (!plain) throw mismatch(context.at, value, "an object");
    const text = (one: unknown) => single(typeof one === "number" ? String(one) : one, context);
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, text(one)]));
  }
  if (field.fieldKind !== "list") return single(value, context);
  if (plain && field.message?.name === "CostOverride") {
    const costs = Object.entries<unknown>({ ...value });
    return costs.map(([terrain, cost]) =>
      single(cost === Infinity ? { terrain, blocked: true } : { terrain, cost }, context),
    );
  }
  return listOf(value, context, single);
}

// The Node client, for run.py.

import { createInterface } from "node:readline";

import { createRegistry, fromJson, isMessage, toJson } from "@bufbuild/protobuf";
import * as wayline from "wayline";
import { file_wayline_v1_maps } from "wayline/v1/maps";
import { file_wayline_v1_paths } from "wayline/v1/paths";
import { file_wayline_v1_queries } from "wayline/v1/queries";
import { file_wayline_v1_units } from "wayline/v1/units";

/** @typedef {any} Json */

const registry = createRegistry(
  file_wayline_v1_maps,
  file_wayline_v1_paths,
  file_wayline_v1_queries,
  file_wayline_v1_units,
);
/** @type {Record<string, string>} */
const ALIASES = { validateAnswerQuery: "validateQuery", meshCrowdQuery: "crowdQuery" };

let client = new wayline.Client();
/** @type {Promise<wayline.Result[]>} */
let pending;
/** @type {wayline.LiveMap} */
let copy;

/** @type {(name: string) => string} */
const camel = (name) => name.replace(/_./g, (pair) => pair[1].toUpperCase());

/** @param {string} typeName */
function schemaOf(typeName) {
  const schema = registry.getMessage(typeName);
  if (!schema) throw new Error(`there is no message ${typeName}`);
  return schema;
}

/** @type {(key: string, value: Json) => Json} */
function read(_, value) {
  if (value?.cell || value?.position)
    return Object.fromEntries(Object.keys(value).map((key) => [camel(key), value[key]]));
  if (!value?.$) return value;
  const { $: kind, ...fields } = value;
  return fromJson(schemaOf(`wayline.v1.${kind}`), fields);
}

/** @type {(key: string, value: Json) => Json} */
function write(_, value) {
  if (isMessage(value)) return toJson(schemaOf(value.$typeName), value);
  return typeof value === "bigint" ? String(value) : (value ?? null);
}

/** @type {(owner: Json, name: string) => Json} */
function member(owner, name) {
  return owner[ALIASES[camel(name)] ?? camel(name)]?.bind(owner);
}

/** @type {(items: { name: string }[]) => string[]} */
const names = (items) => items.map(({ name }) => name);

/**
 * The calls that are neither a method of the client nor a function of the package.
 * @type {Record<string, (...values: Json[]) => Json>}
 */
const calls = {
  connect(environment, features) {
    client.close();
    client = new wayline.Client(wayline.optionsFromEnvironment(environment)).withFeatures(features);
  },
  putGrid(name, floors, terrains, { topology }) {
    const { layout, cells } = wayline.gridOfFloors(floors, terrains);
    return client.putMap(name, { layout: { ...layout, topology }, cells });
  },
  putMesh: (name, polygons) => client.putMap(name, wayline.meshOfPolygons(polygons)),
  submit(group, /** @type {Json[]} */ helpers, timeoutMs) {
    const queries = helpers.map(([name, values, { id, seeker }]) => ({
      id,
      ...(seeker && { seeker }),
      ...member(wayline, name)(...values),
    }));
    pending = client.submit({ groups: [{ ...group, queries }], timeoutMs });
  },
  take: () => pending,
  edit: (request, /** @type {Json[]} */ helpers) =>
    client.editMap({ ...request, changes: helpers.map(([name, values]) => member(wayline, name)(...values)) }),
  async field(map, goals, /** @type {wayline.Cell[]} */ positions) {
    const field = await client.field(map, goals, { withCosts: true });
    return { costs: [...field.costs], next: positions.map((position) => wayline.fieldNext(field, position)) };
  },
  exportAndPut: async (map, newName) => client.putMap(newName, await client.exportMap(map)),
  forkMap: (map, newName) => client.forkMap(map, newName, { ephemeral: true }),
  async follow(map) {
    copy = await client.liveMap(map);
  },
  async copyAt(version) {
    await copy.waitFor(version);
    const [cells, links, obstacles] = [
      [...copy.cells],
      [...copy.links.keys()].sort(),
      [...copy.obstacles.keys()].sort(),
    ];
    return { cells, links, obstacles, blockedCells: copy.info.blockedCells, polygons: copy.mesh.cornerCounts.length };
  },
  listMaps: async () => names(await client.listMaps()),
  listLinks: async (map) => names(await client.listLinks(map)),
  listObstacles: async (map) => names(await client.listObstacles(map)),
  listSeekers: async (map) => (await client.listSeekers(map)).map(({ id }) => id),
  releaseSeekers: (map, ids) => client.releaseSeekers(map, ...ids),
  pathSteps: (layout, path) => wayline.pathSteps(path, layout),
  hexDistance: ({ topology }, from, to) => wayline.hexDistance(topology, from, to),
  hexNeighbours: ({ topology }, cell) => wayline.hexNeighbours(topology, cell),
  moveUnits(/** @type {wayline.CrowdUnit[]} */ units, crowd, seconds) {
    wayline.moveUnits(units, crowd, seconds);
    return units.map(({ position }) => position);
  },
};

for await (const line of createInterface(process.stdin)) {
  const [name, ...values] = JSON.parse(line, read);
  let outcome;
  try {
    outcome = await (member(calls, name) ?? member(wayline, name) ?? member(client, name))(...values);
  } catch (error) {
    if (!(error instanceof wayline.WaylineError)) throw error;
    outcome = { error: { reason: error.reason, message: error.message } };
  }
  console.log(JSON.stringify(outcome, write));
}
client.close();

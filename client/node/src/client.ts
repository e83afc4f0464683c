// The client: batches, flow fields, maps, seekers and watches.

import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";

import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  mergeFromBinary,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { connectivityState } from "@grpc/grpc-js";

import { answerOf } from "./answers.js";
import { BatchStream } from "./batches.js";
import type { Cell, Point } from "./cells.js";
import { refuseUnknown } from "./checks.js";
import { Connection, pathOf } from "./connection.js";
import type { Grid, Mesh } from "./drawings.js";
import type { ChangeInit } from "./edits.js";
import { type CompactField, compactField } from "./fields.js";
import { type PlacedMap, upload } from "./map-data.js";
import { completeOptions, openChannel, type Options, optionsFromEnvironment } from "./options.js";
import {
  type Answer,
  type AnswerKind,
  type BatchInit,
  group,
  type GroupFields,
  type GroupInit,
  query,
  type QueryFields,
  type Question,
} from "./requests.js";
import { build, hasField, type Init, nest } from "./shorthand.js";
import { LiveMap, mapReader, queryReader, Watch } from "./watch.js";
import { AdminService, type GetStatusResponse } from "./wayline/v1/admin_pb.js";
import type { Feature, Profile } from "./wayline/v1/common_pb.js";
import * as maps from "./wayline/v1/maps_pb.js";
import type { MeshLink, MeshObstacle } from "./wayline/v1/meshes_pb.js";
import * as paths from "./wayline/v1/paths_pb.js";
import { type PathAnswer, QuerySchema, type Result } from "./wayline/v1/queries_pb.js";
import { type GetSeekerResponse, type SeekerInfo, SeekerService } from "./wayline/v1/seekers_pb.js";
import * as watches from "./wayline/v1/watch_pb.js";

type Method<In extends DescMessage, Out extends DescMessage> = DescMethod & { input: In; output: Out };
type FieldInit = Init<paths.GetFlowFieldRequest>;
type Furnished = Omit<maps.Furnishings, "$typeName">;

const MAPS = maps.MapService.method;

/**
 * A handle to one server, or to one proxy before many. It connects on first use. Work waits for a server
 * that is away, and is sent again after a break wherever that is safe. A call that fails rejects with a
 * WaylineError, and one with a field or a value that is not understood with a TypeError.
 *
 * A last argument `fields` holds any other fields of the request, in the forms of shorthand.ts.
 */
export class Client {
  readonly #closing: AbortController;
  readonly #connection: Connection;
  readonly #features: readonly Feature[];
  readonly #batches: BatchStream;

  /** By default, takes its options from the environment. `parent` is for `withRoute` and `withFeatures`. */
  constructor(options: Partial<Options> = optionsFromEnvironment(), parent?: Client) {
    const settings = completeOptions(options);
    this.#features = settings.features;
    this.#closing = parent ? parent.#closing : new AbortController();
    setMaxListeners(0, this.#closing.signal); // Each open call listens.
    const channel = parent ? parent.#connection.channel : openChannel(settings);
    this.#connection = new Connection(channel, settings, this.#closing.signal);
    const sameRoute = parent && parent.#connection.options.route === settings.route;
    this.#batches = sameRoute ? parent.#batches : new BatchStream(this.#connection);
  }

  /** A client on the same connection with another routing key. Use one for each zone or match. */
  withRoute(key: string): Client {
    return new Client({ ...this.#connection.options, route: key }, this);
  }

  /** This client, opted into these features in place of its own. */
  withFeatures(features: readonly Feature[]): Client {
    return new Client({ ...this.#connection.options, features }, this);
  }

  get state(): "connecting" | "connected" | "disconnected" {
    const state = this.#connection.channel.getChannel().getConnectivityState(!this.#closing.signal.aborted);
    if (state === connectivityState.READY) return "connected";
    return [connectivityState.IDLE, connectivityState.CONNECTING].includes(state) ? "connecting" : "disconnected";
  }

  /** Closes the connection, for every route and watch. Unanswered queries end as `cancelled`. */
  close(): void {
    this.#closing.abort();
    this.#connection.channel.close();
  }

  /**
   * Gives one result for each query, in their order. It rejects only if the batch is not understood, as
   * with a fraction for a cell. `signal` stops the batch's searches.
   */
  async submit(batch: BatchInit, options: { signal?: AbortSignal } = {}): Promise<Result[]> {
    refuseUnknown("submit", options, ["signal"]);
    return this.#batches.submit(build(paths.BatchSchema, batch, this.#features), options.signal);
  }

  /** Submits the groups as one batch. */
  answer(...groups: GroupInit[]): Promise<Result[]> {
    return this.submit({ groups });
  }

  /** The answer to one query, with the fields of `group`. */
  async ask<Kind extends AnswerKind>(map: string, one: Question<Kind>, fields?: GroupFields): Promise<Answer<Kind>> {
    return answerOf<Kind>((await this.answer(group(map, [one], fields)))[0]);
  }

  /** "There is no path" is an answer, not a failure. */
  async findPath(
    map: string,
    start: Cell,
    goal: Cell,
    fields: QueryFields<"path"> & GroupFields = {},
  ): Promise<PathAnswer> {
    return answerOf((await this.answer(pathGroup(map, "path", start, goal, fields)))[0], "path");
  }

  async findMeshPath(
    map: string,
    start: Point,
    goal: Point,
    fields: QueryFields<"meshPath"> & GroupFields = {},
  ): Promise<PathAnswer> {
    return answerOf((await this.answer(pathGroup(map, "meshPath", start, goal, fields)))[0], "path");
  }

  /** The whole field, its chunks merged. */
  getFlowField(request: FieldInit): Promise<paths.GetFlowFieldResponse> {
    return this.call(paths.PathService.method.getFlowField, request);
  }

  /** The field at a byte a position, and a float too if `costs` or the request's form asks. */
  async getCompactField(request: FieldInit, options: { costs?: boolean } = {}): Promise<CompactField> {
    refuseUnknown("getCompactField", options, ["costs"]);
    const compact = build(paths.GetFlowFieldRequestSchema, request, this.#features);
    compact.form = options.costs ? paths.FieldForm.BYTES_AND_FLOATS : compact.form || paths.FieldForm.BYTES;
    return compactField(await this.getFlowField(compact), compact.window?.floor ?? 0);
  }

  /** The compact field that leads to the goals. It also takes the fields of a profile. */
  async field(
    map: string,
    goals: Cell | readonly Cell[],
    { withCosts, ...fields }: FieldInit & Init<Profile> & { withCosts?: boolean } = {},
  ): Promise<CompactField> {
    const request = nest(paths.GetFlowFieldRequestSchema, { ...fields, map, goals: [goals].flat() }, "profile");
    return this.getCompactField(request, { costs: withCosts });
  }

  /** It comes with the furnishings of `fields`, or else of `ground`. `notes` says what was left out. */
  async putMap(
    name: string,
    ground: (Grid | Mesh) & { furnishings?: Furnished },
    fields: Pick<Init<maps.PutMapHeader>, "lifetime" | "replace"> & Init<maps.Lifetime> & Init<Furnished> = {},
  ): Promise<PlacedMap & { notes: string[] }> {
    const { obstacles, links, meshObstacles, meshLinks, ...rest } = { ...ground.furnishings, ...fields };
    const header = nest(maps.PutMapHeaderSchema, { ...rest, name }, "lifetime");
    const parts = [...upload(header, ground, { obstacles, links, meshObstacles, meshLinks })];
    const replies = await this.#connection.exchange(pathOf(MAPS.putMap), parts, false);
    const response = fromBinary(MAPS.putMap.output, Buffer.concat(replies));
    return { ...mapOf(response), notes: response.notes };
  }

  async getMap(name: string, fields?: Init<maps.GetMapRequest>): Promise<PlacedMap> {
    return mapOf(await this.call(MAPS.getMap, { ...fields, name }));
  }

  /** A grid and its cells, with obstacles painted in. */
  async readMap(name: string, fields?: Init<maps.ReadMapRequest>): Promise<PlacedMap & Grid> {
    const whole = await this.#download({ ...fields, name });
    if (whole.mesh) throw new TypeError(`'${name}' is a mesh, and has no cells; use exportMap or liveMap`);
    return { ...mapOf(whole), cells: whole.cells };
  }

  /** What `putMap` takes to make the same map again. */
  async exportMap(
    name: string,
    fields?: Init<maps.ReadMapRequest>,
  ): Promise<(Grid | Mesh) & { furnishings: Furnished }> {
    const whole = await this.#download({ ...fields, name, obstaclesApart: true });
    const { obstacles = [], links = [], meshObstacles = [], meshLinks = [] } = whole.furnishings ?? {};
    const ground = whole.mesh ? { mesh: whole.mesh } : { cells: whole.cells };
    return { layout: mapOf(whole).layout, ...ground, furnishings: { obstacles, links, meshObstacles, meshLinks } };
  }

  async listMaps(): Promise<maps.MapInfo[]> {
    return (await this.#allPages(MAPS.listMaps, {})).flatMap((page) => page.maps);
  }

  async listLinks(name: string): Promise<(maps.Link | MeshLink)[]> {
    return (await this.#allPages(MAPS.listLinks, { name })).flatMap((page) => [...page.links, ...page.meshLinks]);
  }

  async listObstacles(name: string): Promise<(maps.Obstacle | MeshObstacle)[]> {
    const pages = await this.#allPages(MAPS.listObstacles, { name });
    return pages.flatMap((page) => [...page.obstacles, ...page.meshObstacles]);
  }

  /** Applies all of the changes or none. It takes `keepConnected: [{ from, to }]`, among others. */
  edit(
    name: string,
    changes: ChangeInit | readonly ChangeInit[],
    fields?: Init<maps.EditMapRequest>,
  ): Promise<maps.EditMapResponse> {
    return this.editMap({ ...fields, name, changes: [changes].flat() });
  }

  /** It applies once, however often it is resent. The reason "aborted" means that a condition was not met. */
  editMap(edit: Init<maps.EditMapRequest>): Promise<maps.EditMapResponse> {
    return this.call(MAPS.editMap, { ...edit, requestId: edit.requestId || randomUUID() });
  }

  async forkMap(
    name: string,
    newName: string,
    fields?: Init<maps.ForkMapRequest> & Init<maps.Lifetime>,
  ): Promise<PlacedMap> {
    return mapOf(
      await this.call(MAPS.forkMap, nest(maps.ForkMapRequestSchema, { ...fields, name, newName }, "lifetime")),
    );
  }

  async deleteMap(name: string, fields?: Init<maps.DeleteMapRequest>): Promise<void> {
    await this.call(MAPS.deleteMap, { ...fields, name });
  }

  async listSeekers(map: string): Promise<SeekerInfo[]> {
    return (await this.#allPages(SeekerService.method.listSeekers, { map })).flatMap((page) => page.seekers);
  }

  getSeeker(map: string, id: string): Promise<GetSeekerResponse> {
    return this.call(SeekerService.method.getSeeker, { map, id });
  }

  /** Gives how many had state. */
  async releaseSeekers(map: string, ...ids: string[]): Promise<number> {
    return ids.length > 0 ? Number((await this.call(SeekerService.method.releaseSeekers, { map, ids })).released) : 0;
  }

  async releaseAllSeekers(map: string): Promise<number> {
    return Number((await this.call(SeekerService.method.releaseSeekers, { map, all: true })).released);
  }

  async listAlgorithms(): Promise<paths.Algorithm[]> {
    return (await this.call(paths.PathService.method.listAlgorithms, {})).algorithms;
  }

  getStatus(): Promise<GetStatusResponse> {
    return this.call(AdminService.method.getStatus, {});
  }

  /** Waits for a first copy. `onChange` runs after each later version. */
  async liveMap(name: string, onChange?: (update: watches.WatchMapResponse) => void): Promise<LiveMap> {
    const watch = this.watchMap(name);
    try {
      return new LiveMap(watch, await watch.take(), onChange);
    } catch (error) {
      watch.close();
      throw error;
    }
  }

  /** Every version after the given `uid`, `version` and `digest`; without them, a snapshot first. */
  watchMap(name: string, cursor?: Init<watches.WatchMapRequest>): Watch<watches.WatchMapResponse> {
    const request = build(watches.WatchMapRequestSchema, { ...cursor, name }, this.#features);
    return new Watch(this.#connection, mapReader(request));
  }

  /** A sample of the queries that the server answers. */
  watchQueries(filters: Init<watches.WatchQueriesRequest> = {}): Watch<watches.WatchQueriesResponse> {
    return new Watch(this.#connection, queryReader(build(watches.WatchQueriesRequestSchema, filters, this.#features)));
  }

  /** Any call with one request, such as `SeekerService.method.listSeekers`. Several responses are merged. */
  async call<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    request: Init<MessageShape<In>>,
  ): Promise<MessageShape<Out>> {
    return fromBinary<Out>(method.output, Buffer.concat(await this.#exchange<In>(method, request)));
  }

  #exchange<In extends DescMessage>(method: Method<In, DescMessage>, init: Init<MessageShape<In>>): Promise<Buffer[]> {
    const request = build<In>(method.input, init, this.#features);
    const repeatable = /^(Get|List|Read)/.test(method.name) || Boolean("requestId" in request && request.requestId);
    return this.#connection.exchange(pathOf(method), [toBinary<In>(method.input, request)], repeatable);
  }

  async #allPages<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    request: Init<MessageShape<In>>,
  ): Promise<MessageShape<Out>[]> {
    const pages: MessageShape<Out>[] = [];
    let pageToken = "";
    do {
      const page = await this.call<In, Out>(method, { ...request, pageToken });
      pages.push(page);
      pageToken = "nextPageToken" in page ? String(page.nextPageToken) : "";
    } while (pageToken);
    return pages;
  }

  async #download(request: Init<maps.ReadMapRequest>): Promise<maps.ReadMapResponse> {
    const responses = await this.#exchange(MAPS.readMap, request);
    const whole = create(MAPS.readMap.output);
    const cells = responses.map((response) => {
      whole.cells = new Uint8Array();
      return mergeFromBinary(MAPS.readMap.output, whole, response).cells;
    });
    return { ...whole, cells: Buffer.concat(cells) };
  }
}

/** A group of one path query, on a grid or a mesh. Each field goes to whichever has it. */
function pathGroup(map: string, kind: "path" | "meshPath", start: Cell, goal: Cell, fields: object): GroupInit {
  const schema = QuerySchema.field[kind].message ?? QuerySchema;
  const isOwn = (name: string) => hasField(schema, name) || name === "id" || name === "seeker";
  const part = (own: boolean) => Object.fromEntries(Object.entries(fields).filter(([name]) => isOwn(name) === own));
  return group(map, [query(kind, { start, goals: [goal] }, part(true))], part(false));
}

function mapOf({ map }: { map?: maps.MapInfo }): PlacedMap {
  if (!map?.layout) throw new TypeError("the server's response lacks its map");
  return { ...map, layout: map.layout };
}

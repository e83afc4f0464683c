// The client: batches, flow fields and maps.

import { setMaxListeners } from "node:events";

import {
  create,
  type DescMessage,
  type DescMethod,
  merge,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type * as grpc from "@grpc/grpc-js";

import { BatchStream } from "./batches.js";
import type { Cell } from "./cells.js";
import { CLOSED, failureOfCall, WaylineError } from "./errors.js";
import { optIn } from "./features.js";
import { type CompactField, compactField } from "./fields.js";
import { completeOptions, metadataOf, openChannel, type Options, optionsFromEnvironment } from "./options.js";
import { type BatchInit, type Grid, type GroupInit, type LinkInit, type ObstacleInit, pathQuery } from "./requests.js";
import {
  type EditMapRequestSchema,
  type EditMapResponse,
  type Layout,
  type LifetimeSchema,
  type Link,
  type MapInfo,
  MapService,
} from "./wayline/v1/maps_pb.js";
import { FieldForm, type GetFlowFieldRequestSchema, type GetFlowFieldResponse, PathService } from "./wayline/v1/paths_pb.js";
import type { PathAnswer, Result } from "./wayline/v1/queries_pb.js";
import { alreadyEncoded, decoder, encode } from "./wire.js";

type Method<In extends DescMessage, Out extends DescMessage> = DescMethod & { input: In; output: Out };
type LifetimeInit = MessageInitShape<typeof LifetimeSchema>;
type PlacedMap = MapInfo & { layout: Layout };

const CHUNK_BYTES = 1 << 20;
const LINKS_PER_MESSAGE = 1024;

/**
 * A handle to one server, or to one proxy before many. It connects on first use, and again after a
 * break. A call that fails rejects with a WaylineError, and is not repeated.
 */
export class Client {
  readonly #options: Options;
  readonly #channel: grpc.Client;
  readonly #closing: AbortController;
  readonly #batches: BatchStream;

  /** By default, takes its options from the environment. `parent` is for `withRoute`. */
  constructor(options: Partial<Options> = optionsFromEnvironment(), parent?: Client) {
    this.#options = completeOptions(options);
    this.#channel = parent ? parent.#channel : openChannel(this.#options);
    this.#closing = parent ? parent.#closing : new AbortController();
    setMaxListeners(0, this.#closing.signal); // Each open stream listens.
    this.#batches = new BatchStream(this.#channel, this.#options, this.#closing.signal);
  }

  /** A client on the same connection with another routing key. Use one for each zone or match. */
  withRoute(key: string): Client {
    return new Client({ ...this.#options, route: key }, this);
  }

  /** Closes the connection, for every route on it. Unanswered queries end as `cancelled`. */
  close(): void {
    this.#closing.abort();
    this.#channel.close();
  }

  /**
   * Gives one result for each query, in their order. It rejects only if the batch cannot be encoded,
   * as with a fraction for a cell. `signal` stops the batch's searches.
   */
  submit(batch: BatchInit, { signal }: { signal?: AbortSignal } = {}): Promise<Result[]> {
    const groups = batch.groups?.map((group) => optIn(group, this.#options.features ?? []));
    return this.#batches.submit({ id: batch.id, timeoutMs: batch.timeoutMs, groups }, signal);
  }

  /** Submits the groups as one batch. */
  answer(...groups: GroupInit[]): Promise<Result[]> {
    return this.submit({ groups });
  }

  /** One path by `auto`. "There is no path" is an answer, not a failure. */
  async findPath(map: string, start: Cell, goal: Cell): Promise<PathAnswer> {
    const [{ kind }] = await this.answer({ map, queries: [pathQuery(start, goal)] });
    if (kind.case === "error") throw new WaylineError(kind.value);
    return present(kind.case === "path" ? kind.value : undefined);
  }

  /** The whole field, its chunks merged. */
  async getFlowField(request: MessageInitShape<typeof GetFlowFieldRequestSchema>): Promise<GetFlowFieldResponse> {
    const method = PathService.method.getFlowField;
    const field = create(method.output);
    for (const chunk of await this.#exchange(method, [request])) merge(method.output, field, chunk);
    return field;
  }

  /** The field at a byte a position, and a float too if `costs` or the request's form asks. */
  async getCompactField(
    request: MessageInitShape<typeof GetFlowFieldRequestSchema>,
    { costs = false } = {},
  ): Promise<CompactField> {
    const form = costs || request.form === FieldForm.BYTES_AND_FLOATS ? FieldForm.BYTES_AND_FLOATS : FieldForm.BYTES;
    return compactField(await this.getFlowField({ ...request, form }));
  }

  async putMap(
    name: string,
    { layout, cells }: Grid,
    options: { lifetime?: LifetimeInit; replace?: boolean; links?: LinkInit[]; obstacles?: ObstacleInit[] } = {},
  ): Promise<PlacedMap> {
    const { lifetime, replace, links = [], obstacles = [] } = options;
    // One floor goes without saying, and release 1 would refuse the field.
    const sent = layout.floors === 1 ? { ...layout, floors: 0 } : layout;
    const furnishings = [
      ...obstacles.map((obstacle) => ({ obstacles: [obstacle] })),
      ...spans(links.length, LINKS_PER_MESSAGE).map((span) => ({ links: links.slice(...span) })),
    ];
    const parts = [
      { case: "header" as const, value: { name, layout: sent, lifetime, replace } },
      ...furnishings.map((value) => ({ case: "furnishings" as const, value })),
      ...spans(cells.length, CHUNK_BYTES).map((span) => ({ case: "cells" as const, value: cells.subarray(...span) })),
    ];
    return mapOf((await this.#exchange(MapService.method.putMap, parts.map((part) => ({ part }))))[0]);
  }

  async getMap(name: string): Promise<PlacedMap> {
    return mapOf(await this.call(MapService.method.getMap, { name }));
  }

  /** A map and its cells, with obstacles painted in. */
  async readMap(name: string): Promise<PlacedMap & Grid> {
    const chunks = await this.#exchange(MapService.method.readMap, [{ name }]);
    return { ...mapOf(chunks[0]), cells: Buffer.concat(chunks.map((chunk) => chunk.cells)) };
  }

  /** In order of name. */
  async listLinks(name: string): Promise<Link[]> {
    let links: Link[] = [];
    let pageToken = "";
    do {
      const page = await this.call(MapService.method.listLinks, { name, pageToken });
      links = links.concat(page.links);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return links;
  }

  /** The reason "aborted" means that a condition was not met. Set `requestId` to retry safely. */
  editMap(edit: MessageInitShape<typeof EditMapRequestSchema>): Promise<EditMapResponse> {
    return this.call(MapService.method.editMap, edit);
  }

  async forkMap(name: string, newName: string, options: { lifetime?: LifetimeInit } = {}): Promise<PlacedMap> {
    return mapOf(await this.call(MapService.method.forkMap, { name, newName, ...options }));
  }

  async deleteMap(name: string): Promise<void> {
    await this.call(MapService.method.deleteMap, { name });
  }

  /** Any call with one request and one response, such as `SeekerService.method.releaseSeekers`. */
  async call<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out> & { methodKind: "unary" },
    request: MessageInitShape<In>,
  ): Promise<MessageShape<Out>> {
    return present((await this.#exchange<In, Out>(method, [request])).at(0));
  }

  /** On the wire every kind of call is a stream each way. */
  #exchange<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    requests: MessageInitShape<In>[],
  ): Promise<MessageShape<Out>[]> {
    return new Promise((resolve, reject) => {
      if (this.#closing.signal.aborted) throw new WaylineError(CLOSED);
      const takesFeatures = "features" in method.input.field;
      const messages = requests.map((request) =>
        encode<In>(method.input, takesFeatures ? optIn(request, this.#options.features ?? []) : request),
      );
      const call = this.#channel.makeBidiStreamRequest(
        `/${method.parent.typeName}/${method.name}`,
        alreadyEncoded,
        decoder<Out>(method.output),
        metadataOf(this.#options),
        { deadline: Date.now() + this.#options.callTimeoutMs },
      );
      const responses: MessageShape<Out>[] = [];
      call.on("data", (response: MessageShape<Out>) => responses.push(response));
      call.on("error", (error: grpc.ServiceError) => {
        reject(new WaylineError(failureOfCall(error, this.#options.address)));
      });
      call.on("end", () => {
        resolve(responses);
      });
      for (const message of messages) call.write(message);
      call.end();
    });
  }
}

/** The start and end of each run of at most `size` in a list of `length`. */
function spans(length: number, size: number): [number, number][] {
  return Array.from({ length: Math.ceil(length / size) }, (_, i) => [i * size, (i + 1) * size]);
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new TypeError("the server's response lacks its answer");
  return value;
}

function mapOf({ map }: { map?: MapInfo }): PlacedMap {
  return { ...present(map), layout: present(map?.layout) };
}

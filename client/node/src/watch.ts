// Watches that resume by themselves, and a copy of a map that one keeps current.

import { EventEmitter, once } from "node:events";

import { fromBinary, merge, toBinary } from "@bufbuild/protobuf";

import { Backoff, Connection, pathOf } from "./connection.js";
import { CLOSED, WaylineError } from "./errors.js";
import { MapData } from "./map-data.js";
import { openChannel } from "./options.js";
import {
  type WatchMapRequest,
  type WatchMapResponse,
  type WatchQueriesRequest,
  type WatchQueriesResponse,
  WatchService,
} from "./wayline/v1/watch_pb.js";

/** Makes one call, and gives its updates. */
type Reader<Update> = (connection: Connection) => AsyncGenerator<Update, void>;

// A stream that held this long was a reunion, even if it had nothing to tell.
const SETTLED_MS = 1000;

/**
 * Updates for one `for await` loop. It has a connection of its own, so it holds up nothing. A broken stream
 * is resumed. If the server stays away for the connect timeout, the reason `unavailable` is thrown: loop
 * again to go on from the same place. `not_found` follows the map's removal. Leaving the loop closes it.
 */
export class Watch<Update> implements AsyncIterableIterator<Update> {
  readonly #closing = new AbortController();
  readonly #connection: Connection;
  readonly #read: Reader<Update>;
  #updates?: AsyncGenerator<Update, void>;

  constructor({ options, closing }: Connection, read: Reader<Update>) {
    this.#connection = new Connection(openChannel(options), options, this.#closing.signal);
    this.#read = read;
    closing.addEventListener("abort", this.close.bind(this), { signal: this.#closing.signal });
    if (closing.aborted) this.close();
  }

  /** The next update. `patiently` waits for the server however long it is away. */
  async take({ patiently = false } = {}): Promise<Update> {
    const connection = this.#connection;
    const patienceMs = patiently ? Infinity : connection.options.connectTimeoutMs;
    let awaySince: number | undefined;
    for (const backoff = new Backoff(); !connection.closing.aborted; ) {
      const began = performance.now();
      try {
        const next = await (this.#updates ??= this.#read(connection)).next();
        if (next.done) throw connection.endedEarly();
        return next.value;
      } catch (error) {
        const now = performance.now();
        this.#updates = undefined;
        if (awaySince === undefined || now - began > SETTLED_MS) awaySince = now;
        if ((error as WaylineError).reason !== "unavailable" || now - awaySince >= patienceMs) throw error;
      }
      await backoff.wait(connection.closing);
    }
    throw new WaylineError(CLOSED);
  }

  /** Ends it for good, and with it a loop that waits. */
  close(): void {
    this.#closing.abort();
    this.#connection.channel.close();
  }

  async next(): Promise<IteratorResult<Update, undefined>> {
    try {
      return { value: await this.take() };
    } catch (error) {
      if (this.#closing.signal.aborted) return this.return();
      throw error;
    }
  }

  return(): Promise<IteratorResult<Update, undefined>> {
    this.close();
    return Promise.resolve({ done: true, value: undefined });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}

/** Gives whole versions, and moves the request's cursor past each one. */
export function mapReader(request: WatchMapRequest): Reader<WatchMapResponse> {
  const method = WatchService.method.watchMap;
  return async function* read(connection): AsyncGenerator<WatchMapResponse, void> {
    let update: WatchMapResponse | undefined;
    try {
      for await (const response of connection.attempt(pathOf(method), [toBinary(method.input, request)])) {
        const piece = fromBinary(method.output, response);
        if (update && !piece.snapshot) merge(method.output, update, piece);
        else update = piece;
        if (piece.continued) continue;
        Object.assign(request, { uid: update.uid, version: update.version, digest: update.digest });
        yield { ...update, continued: false };
        update = undefined;
      }
    } catch (error) {
      if ((error as WaylineError).reason !== "invalid" || !request.digest) throw error;
      // A replica of release 1 refuses a cursor with a digest, so ask for a snapshot.
      request.version = request.digest = 0n;
      yield* read(connection);
    }
  };
}

export function queryReader(request: WatchQueriesRequest): Reader<WatchQueriesResponse> {
  const method = WatchService.method.watchQueries;
  return async function* (connection) {
    for await (const response of connection.attempt(pathOf(method), [toBinary(method.input, request)])) {
      yield fromBinary(method.output, response);
    }
  };
}

/** A copy of a map that stays current, however long the server is away. */
export class LiveMap extends MapData {
  /** Why it follows the map no longer, such as the WaylineError `not_found`. */
  error?: Error;
  readonly #watch: Watch<WatchMapResponse>;
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(
    watch: Watch<WatchMapResponse>,
    snapshot: WatchMapResponse,
    onChange?: (update: WatchMapResponse) => void,
  ) {
    super();
    this.#watch = watch;
    this.apply(snapshot);
    void this.#follow(onChange);
  }

  /** Rejects with `error` if the copy will never reach that version. */
  async waitFor(version: bigint | number, options: { signal?: AbortSignal } = {}): Promise<void> {
    while (this.version < version) {
      if (this.error) throw this.error;
      await once(this.#events, "change", options);
    }
  }

  close(): void {
    this.#watch.close();
  }

  async #follow(onChange?: (update: WatchMapResponse) => void): Promise<void> {
    try {
      for (;;) {
        const update = await this.#watch.take({ patiently: true });
        this.apply(update);
        this.#events.emit("change");
        onChange?.(update);
      }
    } catch (error) {
      this.error = error as Error;
      this.close();
      this.#events.emit("change");
      if (!(error instanceof WaylineError)) throw error;
    }
  }
}

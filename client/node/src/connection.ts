// Calls to the server: one attempt, and attempts until the server is back. Messages are encoded before a
// call begins, so that a faulty value fails nothing else.

import { setTimeout as sleep } from "node:timers/promises";

import type { DescMethod } from "@bufbuild/protobuf";
import type * as grpc from "@grpc/grpc-js";

import { CLOSED, failureOfCall, unavailable, WaylineError } from "./errors.js";
import { metadataOf, type Settings } from "./options.js";

/** On the wire every kind of call is a stream each way. */
export type Call = grpc.ClientDuplexStream<Uint8Array, Buffer>;

const HEALTH_CHECK = "/grpc.health.v1.Health/Check";

export function pathOf(method: DescMethod): string {
  return `/${method.parent.typeName}/${method.name}`;
}

/** Pauses that double up to a cap, with jitter so that clients do not all return at once. */
export class Backoff {
  #pauseMs = 10;

  /** Returns early if `signal` aborts. */
  async wait(signal: AbortSignal): Promise<void> {
    const pauseMs = (this.#pauseMs * (1 + Math.random())) / 2;
    this.#pauseMs = Math.min(2 * this.#pauseMs, 250);
    await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
  }
}

/** A channel, as one routing key uses it. Failures are WaylineError. */
export class Connection {
  constructor(
    readonly channel: grpc.Client,
    readonly options: Settings,
    readonly closing: AbortSignal,
  ) {}

  /** The responses to one call. A function may write its requests. With no deadline it is a lasting call. */
  async *attempt(
    path: string,
    requests: readonly Uint8Array[] | ((call: Call) => void),
    deadline?: number,
  ): AsyncGenerator<Buffer, void> {
    if (this.#closed()) throw new WaylineError(CLOSED);
    const call: Call = this.channel.makeBidiStreamRequest(
      path,
      (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength),
      (bytes) => bytes,
      metadataOf(this.options),
      { deadline },
    );
    const cancel = call.cancel.bind(call);
    call.on("error", () => undefined); // Cancelling makes one, after the last read.
    this.closing.addEventListener("abort", cancel);
    try {
      if (typeof requests === "function") {
        requests(call);
      } else {
        for (const request of requests) call.write(request);
        call.end();
      }
      yield* call as AsyncIterable<Buffer>;
    } catch (error) {
      const lasting = deadline === undefined;
      throw new WaylineError(
        this.#closed() ? CLOSED : failureOfCall(error as grpc.ServiceError, this.options.address, lasting),
      );
    } finally {
      this.closing.removeEventListener("abort", cancel);
      cancel();
    }
  }

  /** Fails if the server is away, also behind a proxy. What cannot be sent twice waits for this. */
  async probe(deadline: number): Promise<void> {
    try {
      await all(this.attempt(HEALTH_CHECK, [new Uint8Array()], deadline));
    } catch (error) {
      if (["unavailable", "cancelled", "deadline"].includes((error as WaylineError).reason)) throw error;
    }
  }

  /** Waits for a server that is away. A call that may have reached it is resent if it is `repeatable`. */
  async exchange(path: string, requests: readonly Uint8Array[], repeatable: boolean): Promise<Buffer[]> {
    const deadline = Date.now() + this.options.callTimeoutMs;
    let giveUp = deadline;
    for (const backoff = new Backoff(); ;) {
      let sent = false;
      try {
        if (!repeatable) await this.probe(deadline);
        sent = true;
        return await all(this.attempt(path, requests, deadline));
      } catch (caught) {
        const error = caught as WaylineError;
        if (!["unavailable", "internal"].includes(error.reason)) throw error;
        if (sent && !repeatable) {
          error.message += "; check whether the change was made before you retry";
          throw error;
        }
        giveUp = Math.min(giveUp, Date.now() + this.options.connectTimeoutMs);
        await backoff.wait(this.closing);
        if (Date.now() >= giveUp) throw error;
      }
    }
  }

  /** For a lasting call that the server ended with no error. */
  endedEarly(): WaylineError {
    return new WaylineError(unavailable(this.options.address, "it ended the stream"));
  }

  #closed(): boolean {
    return this.closing.aborted;
  }
}

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

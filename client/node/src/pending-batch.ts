// One batch, from its submission to its results.

import { create, merge, toBinary } from "@bufbuild/protobuf";

import type { Failure } from "./errors.js";
import { LONGEST_TIMEOUT_MS } from "./options.js";
import { type Batch, StreamBatchesRequestSchema } from "./wayline/v1/paths_pb.js";
import { type Result, ResultSchema } from "./wayline/v1/queries_pb.js";

/** Its queries travel under their positions, so the caller's ids are free. */
export class PendingBatch {
  readonly deadline: number;
  /** What it counts for against the limit. An empty batch takes room too, or nothing would bound them. */
  readonly room: number;
  /** When it first found the server away, since it last had a result. */
  strandedSince?: number;
  readonly #batch: Batch;
  readonly #queryIds: bigint[] = [];
  readonly #results = new Map<number, Result>();
  #message?: Uint8Array;

  /** It takes `batch` over. */
  constructor(
    batch: Batch,
    readonly id: bigint,
    defaultTimeoutMs: number,
  ) {
    for (const query of batch.groups.flatMap((group) => group.queries)) {
      query.id = BigInt(this.#queryIds.push(query.id) - 1);
    }
    this.#batch = { ...batch, id, timeoutMs: 0 };
    this.deadline = performance.now() + Math.min(batch.timeoutMs || defaultTimeoutMs, LONGEST_TIMEOUT_MS);
    this.room = Math.max(this.#queryIds.length, 1);
  }

  /** Without its timeout. */
  get message(): Uint8Array {
    return (this.#message ??= encode(this.#batch));
  }

  /** With what is left of its timeout. Encoded messages merge when they are joined. */
  toSend(): Uint8Array {
    const timeoutMs = Math.max(Math.floor(this.deadline - performance.now()), 1);
    return Buffer.concat([this.message, encode({ ...this.#batch, timeoutMs, groups: [] })]);
  }

  add(part: Result): void {
    this.strandedSince = undefined;
    const earlier = this.#results.get(Number(part.id));
    if (earlier) {
      merge(ResultSchema, earlier, part);
      earlier.continued = part.continued;
    } else {
      this.#results.set(Number(part.id), part);
    }
  }

  /** Keeps the unanswered queries that can have changed nothing. False if there are none. */
  prepareToResend(loss: Failure): boolean {
    const unsafe = { ...loss, message: `${loss.message}; not sent again, as its seeker may already have had it` };
    for (const group of this.#batch.groups) {
      group.queries = group.queries.filter(({ id, seeker }) => {
        if (this.#results.get(Number(id))?.continued) this.#results.delete(Number(id));
        if (seeker && !group.readOnly && !this.#results.has(Number(id))) this.#results.set(Number(id), failed(unsafe));
        return !this.#results.has(Number(id));
      });
    }
    this.#batch.groups = this.#batch.groups.filter((group) => group.queries.length > 0);
    this.#message = undefined;
    return this.#batch.groups.length > 0;
  }

  /** `error` goes to each query that has no whole result. */
  results(error: Failure): Result[] {
    return this.#queryIds.map((id, position) => {
      const result = this.#results.get(position);
      return { ...(result && !result.continued ? result : failed(error)), id };
    });
  }
}

function encode(value: Batch): Uint8Array {
  return toBinary(StreamBatchesRequestSchema, create(StreamBatchesRequestSchema, { kind: { case: "batch", value } }));
}

function failed(value: Failure): Result {
  return create(ResultSchema, { kind: { case: "error", value } });
}

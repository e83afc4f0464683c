// The batch stream. Whatever the server does, each query ends in an answer or an error.

import { create, merge } from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";

import { CLOSED, type Failure, failure, failureOfCall } from "./errors.js";
import { LONGEST_TIMEOUT_MS, metadataOf, type Options } from "./options.js";
import type { BatchInit } from "./requests.js";
import {
  BatchSchema,
  StreamBatchesRequestSchema,
  type StreamBatchesResponse,
  StreamBatchesResponseSchema,
} from "./wayline/v1/paths_pb.js";
import { type Result, ResultSchema } from "./wayline/v1/queries_pb.js";
import { alreadyEncoded, decoder, encode } from "./wire.js";

// The server would end the whole stream over a larger message.
const MAX_BATCH_BYTES = 4 << 20;
const MAX_PENDING_BATCHES = 1024;
// Past a batch's timeout, for the server's own answer to arrive.
const GRACE_MS = 500;
const IDLE_MS = 20_000;

const ABORTED = failure(grpc.status.CANCELLED, "the caller cancelled the batch");
const LEFT_OUT = failure(grpc.status.INTERNAL, "the server left this query unanswered");

/** A batch on its way. Its queries travel under their positions, so the caller's ids are free. */
class PendingBatch {
  readonly timeoutMs: number;
  readonly message: Buffer;
  readonly #queryIds: bigint[] = [];
  readonly #results = new Map<number, Result>();

  constructor(init: BatchInit, id: bigint, defaultTimeoutMs: number) {
    const batch = create(BatchSchema, init);
    const groups = batch.groups.map((group) => ({
      ...group,
      queries: group.queries.map((query) => ({ ...query, id: BigInt(this.#queryIds.push(query.id) - 1) })),
    }));
    this.timeoutMs = Math.min(batch.timeoutMs || defaultTimeoutMs, LONGEST_TIMEOUT_MS);
    const value = { ...batch, id, timeoutMs: this.timeoutMs, groups };
    this.message = encode(StreamBatchesRequestSchema, { kind: { case: "batch", value } });
  }

  add(part: Result): void {
    const earlier = this.#results.get(Number(part.id));
    if (earlier) {
      merge(ResultSchema, earlier, part);
      earlier.continued = part.continued;
    } else {
      this.#results.set(Number(part.id), part);
    }
  }

  /** `error` goes to each query that has no whole result. */
  results(error: Failure): Result[] {
    return this.#queryIds.map((id, position) => {
      const result = this.#results.get(position);
      return result && !result.continued
        ? { ...result, id }
        : create(ResultSchema, { id, kind: { case: "error", value: error } });
    });
  }
}

/** Opens a StreamBatches call on first use, and another after that one broke or fell idle. */
export class BatchStream {
  readonly #channel: grpc.Client;
  readonly #options: Options;
  readonly #closing: AbortSignal;
  readonly #pending = new Map<bigint, { batch: PendingBatch; finish: (error: Failure) => void }>();
  #call?: grpc.ClientDuplexStream<Buffer, StreamBatchesResponse>;
  #idleTimer?: NodeJS.Timeout;
  #lastId = 0n;

  constructor(channel: grpc.Client, options: Options, closing: AbortSignal) {
    this.#channel = channel;
    this.#options = options;
    this.#closing = closing;
  }

  submit(init: BatchInit, signal?: AbortSignal): Promise<Result[]> {
    return new Promise((resolve) => {
      const id = ++this.#lastId;
      const batch = new PendingBatch(init, id, this.#options.batchTimeoutMs);
      const refusal = signal?.aborted ? ABORTED : this.#refusal(batch);
      if (refusal) {
        resolve(batch.results(refusal));
        return;
      }
      const finish = (error: Failure) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
        this.#pending.delete(id);
        this.#idleTimer?.refresh();
        resolve(batch.results(error));
      };
      const abandon = (error: Failure) => {
        this.#call?.write(encode(StreamBatchesRequestSchema, { kind: { case: "cancelBatchId", value: id } }));
        finish(error);
      };
      const onAbort = () => {
        abandon(ABORTED);
      };
      const timer = setTimeout(() => {
        abandon(failure(grpc.status.DEADLINE_EXCEEDED, `no answer from ${this.#options.address} in time`));
      }, batch.timeoutMs + GRACE_MS);
      signal?.addEventListener("abort", onAbort);
      this.#pending.set(id, { batch, finish });
      (this.#call ??= this.#open()).write(batch.message);
    });
  }

  #refusal({ message }: PendingBatch): Failure | undefined {
    if (this.#closing.aborted) return CLOSED;
    if (message.length > MAX_BATCH_BYTES) {
      const cause = `the batch has ${message.length} bytes, past the limit of 4 MiB; split it`;
      return failure(grpc.status.INVALID_ARGUMENT, cause);
    }
    if (this.#pending.size >= MAX_PENDING_BATCHES) {
      const cause = `${MAX_PENDING_BATCHES} batches are unanswered; wait for some`;
      return failure(grpc.status.RESOURCE_EXHAUSTED, cause);
    }
    return undefined;
  }

  #open() {
    const call = this.#channel.makeBidiStreamRequest(
      "/wayline.v1.PathService/StreamBatches",
      alreadyEncoded,
      decoder(StreamBatchesResponseSchema),
      metadataOf(this.#options),
    );
    const end = (error: Failure) => {
      if (this.#call !== call) return;
      this.#call = this.#idleTimer = undefined;
      clearTimeout(idleTimer);
      this.#closing.removeEventListener("abort", onClose);
      call.cancel();
      for (const { finish } of this.#pending.values()) finish(error);
    };
    const onClose = () => {
      end(CLOSED);
    };
    const idleTimer = setTimeout(() => {
      if (this.#pending.size === 0) onClose();
    }, IDLE_MS);
    this.#idleTimer = idleTimer;
    this.#closing.addEventListener("abort", onClose);

    const { address } = this.#options;
    call.on("data", (response: StreamBatchesResponse) => {
      const pending = this.#pending.get(response.batchId);
      for (const part of response.results) pending?.batch.add(part);
      if (response.done) pending?.finish(response.error ?? LEFT_OUT);
    });
    call.on("error", (error: grpc.ServiceError) => {
      end(failureOfCall(error, address));
    });
    call.on("end", () => {
      end(failure(grpc.status.UNAVAILABLE, `${address} ended the stream`));
    });
    return call;
  }
}

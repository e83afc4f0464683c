// The batch stream. Whatever the server does, each query ends in an answer or an error.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { status } from "@grpc/grpc-js";

import { Backoff, type Call, type Connection, pathOf } from "./connection.js";
import { CLOSED, type Failure, failure, WaylineError } from "./errors.js";
import { PendingBatch } from "./pending-batch.js";
import { type Batch, PathService, type StreamBatchesResponse } from "./wayline/v1/paths_pb.js";
import type { Result } from "./wayline/v1/queries_pb.js";

const METHOD = PathService.method.streamBatches;
// Past a batch's timeout, for the server's own answer to arrive.
const GRACE_MS = 500;
const IDLE_MS = 20_000;

const ABORTED = failure(status.CANCELLED, "the caller cancelled the batch");
const LEFT_OUT = failure(status.INTERNAL, "the server left this query unanswered");

/** One routing key's batches. It opens a call on first use, and another after that one broke or fell idle. */
export class BatchStream {
  readonly #connection: Connection;
  readonly #pending = new Map<bigint, { batch: PendingBatch; finish: (error: Failure) => void }>();
  #unsent = new Set<PendingBatch>();
  readonly #inFlight = new Set<bigint>();
  #carrying = false;
  #call?: Call;
  /** Why no call is open. */
  #loss?: Failure;
  #idleTimer?: NodeJS.Timeout;
  #roomTaken = 0;
  #lastId = 0n;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async submit(message: Batch, signal?: AbortSignal): Promise<Result[]> {
    const { address, batchTimeoutMs } = this.#connection.options;
    const batch = new PendingBatch(message, ++this.#lastId, batchTimeoutMs);
    const refusal = signal?.aborted ? ABORTED : this.#refusal(batch);
    if (refusal) return batch.results(refusal);
    return new Promise((resolve) => {
      const finish = (error: Failure) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
        this.#pending.delete(batch.id);
        this.#unsent.delete(batch);
        this.#roomTaken -= batch.room;
        this.#idleTimer?.refresh();
        resolve(batch.results(error));
      };
      const abandon = (error: Failure) => {
        const request = create(METHOD.input, { kind: { case: "cancelBatchId", value: batch.id } });
        if (this.#inFlight.has(batch.id)) this.#call?.write(toBinary(METHOD.input, request));
        finish(error);
      };
      const onAbort = () => {
        abandon(ABORTED);
      };
      const timer = setTimeout(
        () => {
          abandon(this.#loss ?? failure(status.DEADLINE_EXCEEDED, `no answer from ${address} in time`));
        },
        batch.deadline - performance.now() + GRACE_MS,
      );
      signal?.addEventListener("abort", onAbort);
      this.#pending.set(batch.id, { batch, finish });
      this.#unsent.add(batch);
      this.#roomTaken += batch.room;
      this.#send();
      if (!this.#carrying) void this.#carry();
    });
  }

  #refusal({ message, room }: PendingBatch): Failure | undefined {
    const { maxBatchBytes, maxPendingQueries } = this.#connection.options;
    if (this.#connection.closing.aborted) return CLOSED;
    if (message.length > maxBatchBytes) {
      const cause = `the batch has ${message.length} bytes, past the limit of ${maxBatchBytes / 2 ** 20} MiB; split it`;
      return failure(status.INVALID_ARGUMENT, cause);
    }
    if (this.#roomTaken + room > maxPendingQueries) {
      const cause = `the batch would pass the limit of ${maxPendingQueries} unanswered queries`;
      return failure(status.RESOURCE_EXHAUSTED, cause);
    }
    return undefined;
  }

  #send(): void {
    for (const batch of this.#unsent) {
      if (!this.#call || this.#inFlight.size >= this.#connection.options.maxBatchesInFlight) return;
      this.#unsent.delete(batch);
      if (performance.now() >= batch.deadline) continue; // Its timer ends it.
      this.#inFlight.add(batch.id);
      this.#call.write(batch.toSend());
    }
  }

  /** Makes one call after another, for as long as batches wait. */
  async #carry(): Promise<void> {
    const connection = this.#connection;
    this.#carrying = true;
    for (let backoff = new Backoff(); this.#pending.size > 0; ) {
      try {
        await connection.probe(Date.now() + connection.options.callTimeoutMs);
        for await (const response of connection.attempt(pathOf(METHOD), this.#onOpen.bind(this))) {
          this.#receive(fromBinary(METHOD.output, response));
          backoff = new Backoff();
        }
        throw connection.endedEarly();
      } catch (error) {
        this.#onEnd(error instanceof WaylineError ? error.failure : failure(status.INTERNAL, String(error)));
      }
      await backoff.wait(connection.closing);
    }
    this.#carrying = false;
  }

  #onOpen(call: Call): void {
    this.#call = call;
    this.#loss = undefined;
    this.#idleTimer = setTimeout(() => {
      if (this.#pending.size > 0) return;
      this.#call = undefined;
      call.cancel();
    }, IDLE_MS);
    this.#send();
  }

  #receive({ batchId, results, done, error }: StreamBatchesResponse): void {
    const pending = this.#pending.get(batchId);
    for (const part of results) pending?.batch.add(part);
    if (!done) return;
    this.#inFlight.delete(batchId);
    pending?.finish(error ?? LEFT_OUT);
    this.#send();
  }

  /** Keeps the batches that are worth another call, and gives `error` to the others. */
  #onEnd(error: Failure): void {
    const [lost, now] = [error.reason === "unavailable", performance.now()];
    clearTimeout(this.#idleTimer);
    this.#call = this.#idleTimer = undefined;
    this.#loss = lost ? error : undefined;
    for (const { batch, finish } of this.#pending.values()) {
      batch.strandedSince ??= now;
      const wanted = lost && (!this.#inFlight.has(batch.id) || batch.prepareToResend(error));
      if (!wanted || now - batch.strandedSince >= this.#connection.options.connectTimeoutMs) finish(error);
    }
    this.#inFlight.clear();
    this.#unsent = new Set(Array.from(this.#pending.values(), ({ batch }) => batch));
  }
}

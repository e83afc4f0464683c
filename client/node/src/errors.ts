// Failures, in the protocol's terms.

import { create } from "@bufbuild/protobuf";
import { status, type StatusObject } from "@grpc/grpc-js";

import { type Error as Failure, ErrorSchema } from "./wayline/v1/common_pb.js";

export type { Failure };

const REASONS: Partial<Record<status, string>> = {
  [status.INVALID_ARGUMENT]: "invalid",
  [status.OUT_OF_RANGE]: "invalid",
  [status.NOT_FOUND]: "not_found",
  [status.ALREADY_EXISTS]: "exists",
  [status.ABORTED]: "aborted",
  [status.UNIMPLEMENTED]: "unsupported",
  [status.FAILED_PRECONDITION]: "version",
  [status.DEADLINE_EXCEEDED]: "deadline",
  [status.RESOURCE_EXHAUSTED]: "overloaded",
  [status.CANCELLED]: "cancelled",
  [status.UNAVAILABLE]: "unavailable",
  [status.DATA_LOSS]: "damaged",
  [status.UNAUTHENTICATED]: "unauthenticated",
  [status.PERMISSION_DENIED]: "forbidden",
};

/** A failed call. `code` is a gRPC status code, and `reason` a stable word for it. */
export class WaylineError extends Error {
  override readonly name = "WaylineError";
  readonly code: number;
  readonly reason: string;

  constructor(readonly failure: Failure) {
    super(failure.message);
    this.code = failure.code;
    this.reason = failure.reason;
  }
}

export function failure(code: status, message: string): Failure {
  return create(ErrorSchema, { code, reason: REASONS[code] ?? "internal", message });
}

// How gRPC reports a lost connection, or a stream that a proxy reset or ended with no status. The server
// itself never ends a call as unknown.
const CUT = [status.UNAVAILABLE, status.CANCELLED, status.UNKNOWN];

/**
 * `lasting` is for a batch stream or a watch. A reset can also arrive as INTERNAL. That is the only way in
 * which a lasting call ends so, while a short one may have met a fault of the server's.
 */
export function failureOfCall({ code, details }: StatusObject, address: string, lasting: boolean): Failure {
  if (CUT.includes(code) || (lasting && code === status.INTERNAL)) return unavailable(address, details);
  return failure(code, details || `${address} ended the call as ${status[code]}`);
}

export function unavailable(address: string, cause: string): Failure {
  return failure(status.UNAVAILABLE, `${address} is unavailable: ${cause}`);
}

export const CLOSED = failure(status.CANCELLED, "the client is closed");

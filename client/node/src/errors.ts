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

  constructor({ code, reason, message }: Failure) {
    super(message);
    this.code = code;
    this.reason = reason;
  }
}

export function failure(code: status, message: string): Failure {
  return create(ErrorSchema, { code, reason: REASONS[code] ?? "internal", message });
}

export function failureOfCall({ code, details }: StatusObject, address: string): Failure {
  // A proxy reports a lost replica as a cancellation, or cuts the stream short with no status.
  const cutShort = /^(Received RST_STREAM|Bandwidth exhausted)/.test(details);
  const away = code === status.UNAVAILABLE || code === status.CANCELLED || cutShort;
  return away ? failure(status.UNAVAILABLE, `${address} is unavailable: ${details}`) : failure(code, details);
}

export const CLOSED = failure(status.CANCELLED, "the client is closed");

"""Failures, in the protocol's terms."""

import re

import grpc

from .v1.common_pb2 import Error

_REASONS = {
    grpc.StatusCode.INVALID_ARGUMENT: "invalid",
    grpc.StatusCode.OUT_OF_RANGE: "invalid",
    grpc.StatusCode.NOT_FOUND: "not_found",
    grpc.StatusCode.ALREADY_EXISTS: "exists",
    grpc.StatusCode.ABORTED: "aborted",
    grpc.StatusCode.UNIMPLEMENTED: "unsupported",
    grpc.StatusCode.FAILED_PRECONDITION: "version",
    grpc.StatusCode.DEADLINE_EXCEEDED: "deadline",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "overloaded",
    grpc.StatusCode.CANCELLED: "cancelled",
    grpc.StatusCode.UNAVAILABLE: "unavailable",
    grpc.StatusCode.DATA_LOSS: "damaged",
    grpc.StatusCode.UNAUTHENTICATED: "unauthenticated",
    grpc.StatusCode.PERMISSION_DENIED: "forbidden",
}

# A proxy reports a lost replica as a cancellation, or cuts the stream short with no status.
_AWAY = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
_AWAY_IF_CUT_SHORT = (grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL, grpc.StatusCode.RESOURCE_EXHAUSTED)
_CUT_SHORT = re.compile("RST_STREAM|Stream removed|No status received")


class WaylineError(Exception):
    """A failed call. `code` is a gRPC status code, and `reason` a stable word for it."""

    def __init__(self, error: Error) -> None:
        super().__init__(error.message)
        self.code: int = error.code
        self.reason: str = error.reason


def make_error(code: grpc.StatusCode, message: str) -> Error:
    return Error(code=code.value[0], reason=_REASONS.get(code, "internal"), message=message)


def error_of_call(failure: grpc.RpcError, address: str) -> Error:
    code, message = failure.code(), failure.details()
    if code in _AWAY or (code in _AWAY_IF_CUT_SHORT and _CUT_SHORT.search(message)):
        return make_error(grpc.StatusCode.UNAVAILABLE, f"{address} is unavailable: {message}")
    return make_error(code, message)


CLOSED = make_error(grpc.StatusCode.CANCELLED, "the client is closed")

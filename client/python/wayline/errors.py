"""Failures, in the protocol's terms."""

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

# How gRPC reports a lost connection, or a stream that a proxy reset or ended with no status. The server
# itself never ends a call as unknown.
_CUT = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.UNKNOWN)


class WaylineError(Exception):
    """A failed call. `code` is a gRPC status code, and `reason` a stable word for it."""

    def __init__(self, error: Error) -> None:
        super().__init__(error.message)
        self.code: int = error.code
        self.reason: str = error.reason
        self.error = error


def make_error(code: grpc.StatusCode, message: str) -> Error:
    return Error(code=code.value[0], reason=_REASONS.get(code, "internal"), message=message)


def error_of_call(failure: grpc.RpcError, address: str, *, lasting: bool = False) -> Error:
    """`lasting` is for a batch stream or a watch.

    A reset can also arrive as INTERNAL. That is the only way in which a lasting call ends so, while a
    short one may have met a fault of the server's.
    """
    code, message = failure.code(), failure.details()
    if code in _CUT or (lasting and code == grpc.StatusCode.INTERNAL):
        return unavailable(address, message)
    return make_error(code, message or f"{address} ended the call as {code.name}")


def unavailable(address: str, cause: str) -> Error:
    return make_error(grpc.StatusCode.UNAVAILABLE, f"{address} is unavailable: {cause}")


CLOSED = make_error(grpc.StatusCode.CANCELLED, "the client is closed")

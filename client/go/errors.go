package wayline

import (
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"

	v1 "wayline/v1"
)

// Error is a failed call or query.
type Error struct {
	Code codes.Code
	// Reason is a stable word for the code, such as "not_found". common.proto lists them.
	Reason  string
	Message string
}

func (e *Error) Error() string { return e.Reason + ": " + e.Message }

// ReasonOf gives the reason of the Error in err, or "" if it holds none.
func ReasonOf(err error) string {
	var failure *Error
	if errors.As(err, &failure) {
		return failure.Reason
	}
	return ""
}

// ErrorOf is nil for every answer, also for "there is no path".
func ErrorOf(result *v1.Result) error {
	if failure := result.GetError(); failure != nil {
		return fromMessage(failure)
	}
	return nil
}

var reasons = map[codes.Code]string{
	codes.InvalidArgument:    "invalid",
	codes.OutOfRange:         "invalid",
	codes.NotFound:           "not_found",
	codes.AlreadyExists:      "exists",
	codes.Aborted:            "aborted",
	codes.Unimplemented:      "unsupported",
	codes.FailedPrecondition: "version",
	codes.DeadlineExceeded:   "deadline",
	codes.ResourceExhausted:  "overloaded",
	codes.Canceled:           "cancelled",
	codes.Unavailable:        "unavailable",
	codes.DataLoss:           "damaged",
	codes.Unauthenticated:    "unauthenticated",
	codes.PermissionDenied:   "forbidden",
}

var errClosed = failure(codes.Canceled, "the client is closed")

func failure(code codes.Code, format string, arguments ...any) *Error {
	reason, known := reasons[code]
	if !known {
		reason = "internal"
	}
	return &Error{Code: code, Reason: reason, Message: fmt.Sprintf(format, arguments...)}
}

func invalid(format string, arguments ...any) error {
	return failure(codes.InvalidArgument, format, arguments...)
}

func fromMessage(message *v1.Error) *Error {
	return &Error{Code: codes.Code(message.Code), Reason: message.Reason, Message: message.Message}
}

func (e *Error) result() *v1.Result {
	message := &v1.Error{Code: int32(e.Code), Reason: e.Reason, Message: e.Message}
	return &v1.Result{Kind: &v1.Result_Error{Error: message}}
}

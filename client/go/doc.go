// Package wayline is a client of the Wayline pathfinding service.
//
// Requests and results are the messages of the package v1; the proto files document every field.
// The functions that make a query or a change return its message, so that the caller can set the
// rest of its fields.
package wayline

//go:generate sh -c "protoc -I ../../proto --go_out=. --go_opt=module=wayline ../../proto/wayline/v1/*.proto"

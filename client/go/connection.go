package wayline

import (
	"context"
	"io"
	"math/rand"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const healthCheck = "/grpc.health.v1.Health/Check"

// alreadyEncoded lets messages be encoded before a call begins, so that a faulty one fails nothing else.
type alreadyEncoded struct{}

func (alreadyEncoded) Name() string                        { return "proto" }
func (alreadyEncoded) Marshal(message any) ([]byte, error) { return message.([]byte), nil }
func (alreadyEncoded) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = append([]byte(nil), data...) // gRPC may use its buffer again.
	return nil
}

// pauses double up to a cap, with jitter so that clients do not all return at once.
type pauses struct{ last time.Duration }

// wait returns early if ctx ends.
func (p *pauses) wait(ctx context.Context) {
	orDefault(&p.last, 5*time.Millisecond)
	if p.last *= 2; p.last > 250*time.Millisecond {
		p.last = 250 * time.Millisecond
	}
	timer := time.NewTimer(p.last - time.Duration(rand.Int63n(int64(p.last/2))))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

// connection is a channel, as one route uses it.
type connection struct {
	channel *grpc.ClientConn
	options Options
	// It ends when the client closes.
	open context.Context
}

// attempt makes one call. It runs send, which may go on writing from a goroutine, and hands each
// response to receive until that fails. With no deadline in ctx it is a lasting call.
func (c *connection) attempt(ctx context.Context, method string, send func(grpc.ClientStream), receive func([]byte) error) *Error {
	call, cancel := context.WithCancel(metadata.NewOutgoingContext(ctx, c.options.headers()))
	defer cancel()
	stream, err := c.channel.NewStream(call, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	if err == nil {
		send(stream)
	}
	for err == nil {
		var response []byte
		if err = stream.RecvMsg(&response); err != nil {
			break
		}
		if fault := receive(response); fault != nil {
			return failure(codes.Internal, "a response from %s cannot be read: %v", c.options.Address, fault)
		}
	}
	_, short := ctx.Deadline()
	if err == io.EOF && short {
		return nil
	}
	return c.explain(ctx, err, !short)
}

// explain knows a lost connection, or a stream that a proxy reset or ended with no status, by its
// code. The server itself never ends a call as unknown. A reset can also arrive as internal: that is
// the only way in which a lasting call ends so, while a short one may have met a fault of the server's.
func (c *connection) explain(ctx context.Context, err error, lasting bool) *Error {
	ended := status.Convert(err)
	switch code := ended.Code(); {
	case c.open.Err() != nil:
		return errClosed
	case ctx.Err() != nil:
		return errorOfContext(ctx)
	case err == io.EOF:
		return failure(codes.Unavailable, "%s is unavailable: it ended the stream", c.options.Address)
	case code == codes.Unavailable, code == codes.Canceled, code == codes.Unknown, code == codes.Internal && lasting:
		return failure(codes.Unavailable, "%s is unavailable: %s", c.options.Address, ended.Message())
	default:
		return failure(code, "%s", ended.Message())
	}
}

func errorOfContext(ctx context.Context) *Error {
	if ctx.Err() == context.DeadlineExceeded {
		return failure(codes.DeadlineExceeded, "there was no answer in time")
	}
	return failure(codes.Canceled, "the caller cancelled it")
}

// sendAll leaves a failure for the first read to report.
func sendAll(requests ...[]byte) func(grpc.ClientStream) {
	return func(stream grpc.ClientStream) {
		for _, request := range requests {
			if stream.SendMsg(request) != nil {
				return
			}
		}
		_ = stream.CloseSend()
	}
}

// probe fails if the server is away, also behind a proxy. What cannot be sent twice waits for this.
func (c *connection) probe(ctx context.Context) *Error {
	ctx, cancel := context.WithTimeout(ctx, c.options.CallTimeout)
	defer cancel()
	err := c.attempt(ctx, healthCheck, sendAll([]byte{}), func([]byte) error { return nil })
	if err != nil && (err.Code == codes.Unavailable || err.Code == codes.Canceled || err.Code == codes.DeadlineExceeded) {
		return err
	}
	return nil
}

// exchange waits for a server that is away. A call that may have reached it is resent if it is repeatable.
func (c *connection) exchange(ctx context.Context, method string, requests [][]byte, repeatable bool) ([][]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.CallTimeout)
	defer cancel()
	var awaySince time.Time
	for pause := new(pauses); ; {
		var responses [][]byte
		var err *Error
		if !repeatable {
			err = c.probe(ctx)
		}
		sent := err == nil
		if sent {
			err = c.attempt(ctx, method, sendAll(requests...), func(response []byte) error {
				responses = append(responses, response)
				return nil
			})
		}
		switch {
		case err == nil:
			return responses, nil
		case err.Code != codes.Unavailable && err.Code != codes.Internal:
			return nil, err
		case sent && !repeatable:
			return nil, failure(err.Code, "%s; check whether the change was made before you retry", err.Message)
		}
		orDefault(&awaySince, time.Now())
		if pause.wait(ctx); time.Since(awaySince) >= c.options.ConnectTimeout {
			return nil, err
		}
	}
}

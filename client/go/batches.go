package wayline

import (
	"context"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	v1 "wayline/v1"
)

const (
	streamBatches = "/wayline.v1.PathService/StreamBatches"
	// Past a batch's timeout, for the server's own answer to arrive.
	grace     = 500 * time.Millisecond
	idleLimit = 20 * time.Second
)

// batchStream carries one route's batches. Whatever the server does, each query ends in an answer or
// an error. It opens a call on first use, and another after that one broke or fell idle.
type batchStream struct {
	connection *connection
	lastID     atomic.Uint64

	// Guards what follows, and each pending batch.
	mutex     sync.Mutex
	pending   map[uint64]*pendingBatch
	unsent    []uint64
	roomTaken int
	carrying  bool
	call      *batchCall
	// Why no call is open.
	loss *Error
}

// batchCall is an open call.
type batchCall struct {
	inFlight map[uint64]bool
	toCancel []uint64
	// Tells its writer that there may be something to send.
	bell chan struct{}
	idle *time.Timer
}

func newBatchStream(connection *connection) *batchStream {
	return &batchStream{connection: connection, pending: map[uint64]*pendingBatch{}}
}

// submit takes the batch over.
func (s *batchStream) submit(ctx context.Context, batch *v1.Batch) <-chan []*v1.Result {
	options := &s.connection.options
	p := newPendingBatch(batch, s.lastID.Add(1), options.BatchTimeout)
	var fault error
	p.encoded, fault = encodeBatch(batch)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.connection.open.Err() != nil:
		p.finish(errClosed)
	case ctx.Err() != nil:
		p.finish(errorOfContext(ctx))
	case fault != nil:
		p.finish(failure(codes.InvalidArgument, "%v", fault))
	case len(p.encoded) > options.MaxBatchBytes:
		limit := float64(options.MaxBatchBytes) / (1 << 20)
		p.finish(failure(codes.InvalidArgument, "the batch has %d bytes, past the limit of %g MiB; split it", len(p.encoded), limit))
	case s.roomTaken+p.room() > options.MaxPendingQueries:
		p.finish(failure(codes.ResourceExhausted, "the batch would pass the limit of %d unanswered queries", options.MaxPendingQueries))
	default:
		s.pending[batch.Id] = p
		s.unsent = append(s.unsent, batch.Id)
		s.roomTaken += p.room()
		s.ring()
		go s.abandonInTime(ctx, p)
		if !s.carrying {
			s.carrying = true
			go s.carry()
		}
	}
	return p.done
}

// ring and finish need the mutex.
func (s *batchStream) ring() {
	if s.call != nil {
		select {
		case s.call.bell <- struct{}{}:
		default:
		}
	}
}

func (s *batchStream) finish(p *pendingBatch, err *Error) {
	delete(s.pending, p.batch.Id)
	s.roomTaken -= p.room()
	if s.call != nil {
		s.call.idle.Reset(idleLimit)
	}
	p.finish(err)
}

// abandonInTime stops waiting for a batch that is late or was cancelled, and stops its searches.
func (s *batchStream) abandonInTime(ctx context.Context, p *pendingBatch) {
	late := time.NewTimer(time.Until(p.deadline) + grace)
	defer late.Stop()
	select {
	case <-p.finished:
		return
	case <-ctx.Done():
	case <-late.C:
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	id := p.batch.Id
	if s.pending[id] == nil {
		return
	}
	if s.call != nil && s.call.inFlight[id] {
		s.call.toCancel = append(s.call.toCancel, id)
		s.ring()
	}
	switch {
	case ctx.Err() != nil:
		s.finish(p, errorOfContext(ctx))
	case s.loss != nil:
		s.finish(p, s.loss)
	default:
		s.finish(p, failure(codes.DeadlineExceeded, "no answer from %s in time", s.connection.options.Address))
	}
}

// carry makes one call after another, for as long as batches wait.
func (s *batchStream) carry() {
	for pause := new(pauses); ; pause.wait(s.connection.open) {
		err := s.connection.probe(s.connection.open)
		if err == nil {
			ctx, end := context.WithCancel(s.connection.open)
			send := func(stream grpc.ClientStream) { go s.write(ctx, stream, s.onOpen(end)) }
			err = s.connection.attempt(ctx, streamBatches, send, func(response []byte) error {
				*pause = pauses{}
				return s.receive(response)
			})
			if ctx.Err() != nil && err != errClosed {
				err = failure(codes.Unavailable, "the stream was closed as idle")
			}
			end()
		}
		if !s.onEnd(err) {
			return
		}
	}
}

func (s *batchStream) onOpen(end context.CancelFunc) *batchCall {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	call := &batchCall{inFlight: map[uint64]bool{}, bell: make(chan struct{}, 1)}
	call.idle = time.AfterFunc(idleLimit, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.call == call && len(s.pending) == 0 {
			s.call = nil
			end()
		}
	})
	s.call, s.loss = call, nil
	return call
}

func (s *batchStream) write(ctx context.Context, stream grpc.ClientStream, call *batchCall) {
	for ctx.Err() == nil {
		if request := s.nextRequest(call); request == nil {
			select {
			case <-call.bell:
			case <-ctx.Done():
			}
		} else if stream.SendMsg(request) != nil {
			return // The reader learns why.
		}
	}
}

func (s *batchStream) nextRequest(call *batchCall) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(call.toCancel) > 0 {
		kind := &v1.StreamBatchesRequest_CancelBatchId{CancelBatchId: call.toCancel[0]}
		call.toCancel = call.toCancel[1:]
		request, _ := proto.Marshal(&v1.StreamBatchesRequest{Kind: kind})
		return request
	}
	for s.call == call && len(s.unsent) > 0 && len(call.inFlight) < s.connection.options.MaxBatchesInFlight {
		p := s.pending[s.unsent[0]]
		s.unsent = s.unsent[1:]
		if p != nil && time.Now().Before(p.deadline) { // Otherwise its timer ends it.
			call.inFlight[p.batch.Id] = true
			return p.toSend()
		}
	}
	return nil
}

func (s *batchStream) receive(encoded []byte) error {
	var response v1.StreamBatchesResponse
	if err := proto.Unmarshal(encoded, &response); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if response.Done && s.call != nil {
		delete(s.call.inFlight, response.BatchId)
		s.ring()
	}
	p := s.pending[response.BatchId]
	if p == nil {
		return nil
	}
	for _, part := range response.Results {
		p.add(part)
	}
	if response.Error != nil {
		s.finish(p, fromMessage(response.Error))
	} else if response.Done {
		s.finish(p, failure(codes.Internal, "the server left this query unanswered"))
	}
	return nil
}

// onEnd keeps the batches that are worth another call, and gives err to the others. It says if any are kept.
func (s *batchStream) onEnd(err *Error) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var sent map[uint64]bool
	if s.call != nil {
		s.call.idle.Stop()
		sent = s.call.inFlight
	}
	s.call, s.loss, s.unsent = nil, nil, nil
	lost := err.Code == codes.Unavailable
	if lost {
		s.loss = err
	}
	for id, p := range s.pending {
		orDefault(&p.strandedSince, time.Now())
		wanted := lost && (!sent[id] || p.prepareToResend(err))
		if wanted && time.Since(p.strandedSince) < s.connection.options.ConnectTimeout {
			s.unsent = append(s.unsent, id)
		} else {
			s.finish(p, err)
		}
	}
	sort.Slice(s.unsent, func(i, j int) bool { return s.unsent[i] < s.unsent[j] })
	s.carrying = len(s.pending) > 0
	return s.carrying
}

package wayline

import (
	"time"

	"google.golang.org/protobuf/proto"

	v1 "wayline/v1"
)

// pendingBatch is one batch, from its submission to its results. Its queries travel under their
// positions, so the caller's ids are free.
type pendingBatch struct {
	batch    *v1.Batch
	deadline time.Time
	// When it first found the server away, since it last had a result.
	strandedSince time.Time
	queryIDs      []uint64
	results       []*v1.Result
	// The batch without its timeout.
	encoded []byte
	// Takes the results, and is then closed.
	done     chan []*v1.Result
	finished chan struct{}
}

// newPendingBatch takes the batch over.
func newPendingBatch(batch *v1.Batch, id uint64, timeout time.Duration) *pendingBatch {
	if batch.TimeoutMs > 0 {
		timeout = time.Duration(batch.TimeoutMs) * time.Millisecond
	}
	batch.Id, batch.TimeoutMs = id, 0
	p := &pendingBatch{batch: batch, deadline: time.Now().Add(timeout)}
	for _, group := range batch.Groups {
		for _, query := range group.Queries {
			p.queryIDs = append(p.queryIDs, query.Id)
			query.Id = uint64(len(p.queryIDs) - 1)
		}
	}
	p.results = make([]*v1.Result, len(p.queryIDs))
	p.done, p.finished = make(chan []*v1.Result, 1), make(chan struct{})
	return p
}

// room is what it counts for against the limit. An empty batch takes some, or nothing would bound them.
func (p *pendingBatch) room() int {
	if len(p.queryIDs) == 0 {
		return 1
	}
	return len(p.queryIDs)
}

func encodeBatch(batch *v1.Batch) ([]byte, error) {
	return proto.Marshal(&v1.StreamBatchesRequest{Kind: &v1.StreamBatchesRequest_Batch{Batch: batch}})
}

// toSend has what is left of the timeout. Encoded messages merge when they are joined.
func (p *pendingBatch) toSend() []byte {
	left := time.Until(p.deadline).Milliseconds()
	if left < 1 {
		left = 1
	}
	timeout, _ := encodeBatch(&v1.Batch{TimeoutMs: uint32(left)})
	return append(timeout, p.encoded...)
}

func (p *pendingBatch) add(part *v1.Result) {
	if part.Id >= uint64(len(p.results)) {
		return
	}
	p.strandedSince = time.Time{}
	if earlier := p.results[part.Id]; earlier != nil {
		proto.Merge(earlier, part)
		earlier.Continued = part.Continued
	} else {
		p.results[part.Id] = part
	}
}

func (p *pendingBatch) answered(position uint64) bool {
	return p.results[position] != nil && !p.results[position].Continued
}

// prepareToResend keeps the unanswered queries that can have changed nothing, and says if there are any.
func (p *pendingBatch) prepareToResend(loss *Error) bool {
	unsafe := failure(loss.Code, "%s; not sent again, as its seeker may already have had it", loss.Message)
	var groups []*v1.Group
	for _, group := range p.batch.Groups {
		var queries []*v1.Query
		for _, query := range group.Queries {
			switch {
			case p.answered(query.Id):
			case query.Seeker != "" && !group.ReadOnly:
				p.results[query.Id] = unsafe.result()
			default:
				p.results[query.Id] = nil
				queries = append(queries, query)
			}
		}
		if group.Queries = queries; len(queries) > 0 {
			groups = append(groups, group)
		}
	}
	p.batch.Groups = groups
	p.encoded, _ = encodeBatch(p.batch) // It was encoded before, and has only lost queries.
	return len(groups) > 0
}

// finish is called once. Each query that has no whole result gets err.
func (p *pendingBatch) finish(err *Error) {
	for position, id := range p.queryIDs {
		if !p.answered(uint64(position)) {
			p.results[position] = err.result()
		}
		p.results[position].Id = id
	}
	p.done <- p.results
	close(p.done)
	close(p.finished)
}

package wayline

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	v1 "wayline/v1"
)

// A stream that held this long was a reunion, even if it had nothing to tell.
const settled = time.Second

// Watch is a stream of updates that resumes by itself. It has a connection of its own, so an unread
// one holds up nothing. It must be closed, unless its client is.
type Watch[Update any] struct {
	updates  chan Update
	absences chan *Error
	close    context.CancelFunc
	// Closed once `end` is set.
	ended chan struct{}
	end   error
}

// Next waits for an update. If the server stays away for the connect timeout, the reason is
// "unavailable": call again to go on from the same place, as also after ctx ends. "not_found" follows
// the map's removal, and "cancelled" follows Close.
func (w *Watch[Update]) Next(ctx context.Context) (update Update, err error) {
	select {
	case update = <-w.updates:
	case absence := <-w.absences:
		err = absence
	case <-w.ended:
		err = w.end
	case <-ctx.Done():
		err = errorOfContext(ctx)
	}
	return update, err
}

// Close ends the watch for good, also while Next waits.
func (w *Watch[Update]) Close() { w.close() }

// reader makes one call, and hands over its updates.
type reader[Update any] func(c *connection, deliver func(Update)) *Error

func startWatch[Update any](c *Client, read reader[Update]) *Watch[Update] {
	open, cancel := context.WithCancel(c.connection.open)
	w := &Watch[Update]{updates: make(chan Update), absences: make(chan *Error), close: cancel, ended: make(chan struct{})}
	go func() {
		defer close(w.ended)
		defer cancel()
		options := c.connection.options
		channel, err := options.dial(c.security)
		if err != nil {
			w.end = invalid("%v", err)
			return
		}
		defer channel.Close()
		w.end = w.follow(&connection{channel: channel, options: options, open: open}, read)
	}()
	return w
}

func (w *Watch[Update]) follow(c *connection, read reader[Update]) *Error {
	var awaySince time.Time
	for pause := new(pauses); ; pause.wait(c.open) {
		began := time.Now()
		err := read(c, func(update Update) {
			awaySince, *pause = time.Time{}, pauses{}
			select {
			case w.updates <- update:
			case <-c.open.Done():
			}
		})
		if err.Code != codes.Unavailable {
			return err
		}
		if awaySince.IsZero() || time.Since(began) > settled {
			awaySince = time.Now()
		}
		if time.Since(awaySince) >= c.options.ConnectTimeout {
			select {
			case w.absences <- err:
				awaySince = time.Time{}
			default: // Nobody is waiting.
			}
		}
	}
}

// Cursor is the last state of a map that a watcher holds.
type Cursor struct{ UID, Version, Digest uint64 }

// WatchMap gives every version after the cursor, each whole. With a zero cursor a snapshot comes first.
func (c *Client) WatchMap(name string, cursor Cursor) *Watch[*v1.WatchMapResponse] {
	var read reader[*v1.WatchMapResponse]
	read = func(connection *connection, deliver func(*v1.WatchMapResponse)) *Error {
		request := &v1.WatchMapRequest{Name: name, Uid: cursor.UID, Version: cursor.Version, Digest: cursor.Digest}
		var update *v1.WatchMapResponse
		err := watchOnce(c, connection, "WatchMap", request, func(piece *v1.WatchMapResponse) {
			if update == nil || piece.Snapshot != nil {
				update = piece
			} else {
				proto.Merge(update, piece)
			}
			if update.Continued = piece.Continued; !piece.Continued {
				cursor = Cursor{update.Uid, update.Version, update.Digest}
				deliver(update)
				update = nil
			}
		})
		if err.Code != codes.InvalidArgument || cursor.Digest == 0 {
			return err
		}
		cursor = Cursor{UID: cursor.UID} // A replica of release 1 refuses a digest, so ask for a snapshot.
		return read(connection, deliver)
	}
	return startWatch(c, read)
}

// WatchQueries gives a sample of the queries that the server answers.
func (c *Client) WatchQueries(filter *v1.WatchQueriesRequest) *Watch[*v1.WatchQueriesResponse] {
	request := new(v1.WatchQueriesRequest)
	proto.Merge(request, filter)
	return startWatch(c, func(connection *connection, deliver func(*v1.WatchQueriesResponse)) *Error {
		return watchOnce(c, connection, "WatchQueries", request, deliver)
	})
}

func watchOnce[T any, Response message[T]](c *Client, connection *connection, method string, request proto.Message, receive func(Response)) *Error {
	encoded, err := c.encode(request)
	if err != nil {
		return err.(*Error)
	}
	return connection.attempt(connection.open, "/wayline.v1.WatchService/"+method, sendAll(encoded), func(data []byte) error {
		response := Response(new(T))
		err := proto.Unmarshal(data, response)
		if err == nil {
			receive(response)
		}
		return err
	})
}

// LiveMap is a copy of a map that a goroutine keeps current, however long the server is away. It is
// safe for concurrent use.
type LiveMap struct {
	watch *Watch[*v1.WatchMapResponse]

	mutex sync.RWMutex
	data  MapData
	err   error
	// Closed and replaced at each change of the two above.
	changed chan struct{}
}

// LiveMap waits for a first copy. If onChange is not nil, it runs after each later version.
func (c *Client) LiveMap(ctx context.Context, name string, onChange func(*v1.WatchMapResponse)) (*LiveMap, error) {
	m := &LiveMap{watch: c.WatchMap(name, Cursor{}), changed: make(chan struct{})}
	if err := m.take(m.watch.Next(ctx)); err != nil {
		return nil, err
	}
	go func() {
		for {
			update, err := m.watch.Next(context.Background())
			if ReasonOf(err) == "unavailable" {
				continue
			}
			if m.take(update, err) != nil {
				return
			}
			if onChange != nil {
				onChange(update)
			}
		}
	}()
	return m, nil
}

func (m *LiveMap) take(update *v1.WatchMapResponse, err error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err == nil {
		err = m.data.Apply(update)
	}
	if m.err = err; err != nil {
		m.Close()
	}
	close(m.changed)
	m.changed = make(chan struct{})
	return err
}

// View runs read on one version. It must not change the copy, nor keep its cells or maps.
func (m *LiveMap) View(read func(*MapData)) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	read(&m.data)
}

// IsOpen is that of MapData.
func (m *LiveMap) IsOpen(cell Cell) (open bool) {
	m.View(func(data *MapData) { open = data.IsOpen(cell) })
	return open
}

// Err says why it follows the map no longer, such as "not_found".
func (m *LiveMap) Err() (err error) {
	m.View(func(*MapData) { err = m.err })
	return err
}

// WaitFor returns once the copy has reached that version, or never will.
func (m *LiveMap) WaitFor(ctx context.Context, version uint64) error {
	for {
		m.mutex.RLock()
		reached, err, changed := m.data.Info.Version >= version, m.err, m.changed
		m.mutex.RUnlock()
		if reached {
			return nil
		} else if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return errorOfContext(ctx)
		}
	}
}

// Close leaves the copy as it is.
func (m *LiveMap) Close() { m.watch.Close() }

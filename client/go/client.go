package wayline

import (
	"context"
	"regexp"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	v1 "wayline/v1"
)

// Client is a handle to one server, or to one proxy before many. It is safe for concurrent use, and
// never changes or keeps the messages that it is given. Work waits for a server that is away, and is
// sent again after a break wherever that is safe. Each error is an *Error.
type Client struct {
	connection *connection
	batches    *batchStream
	features   []v1.Feature
	security   grpc.DialOption
	close      context.CancelFunc
}

// Connect fails only on bad options. The connection is made in the background.
func Connect(options Options) (*Client, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	security, err := options.security()
	if err != nil {
		return nil, err
	}
	channel, err := options.dial(security)
	if err != nil {
		return nil, invalid("%v", err)
	}
	open, cancel := context.WithCancel(context.Background())
	c := &connection{channel: channel, options: options, open: open}
	return &Client{c, newBatchStream(c), options.Features, security, cancel}, nil
}

// WithRoute gives a client on the same connection with another routing key. Use one for each zone or match.
func (c *Client) WithRoute(key string) *Client {
	client, connection := *c, *c.connection
	connection.options.Route = key
	client.connection, client.batches = &connection, newBatchStream(&connection)
	return &client
}

// WithFeatures gives this client, opted into these features in place of its own.
func (c *Client) WithFeatures(features ...v1.Feature) *Client {
	client := *c
	client.features = features
	return &client
}

// State does not block.
func (c *Client) State() connectivity.State { return c.connection.channel.GetState() }

// Close closes the connection, for every route and watch. Unanswered queries end as cancelled.
func (c *Client) Close() {
	c.close()
	_ = c.connection.channel.Close() // It fails only if it was closed before.
}

// Submit returns at once. The channel then gives one result for each query, in their order, by the
// batch's timeout and a short grace. Ending ctx stops the batch's searches.
func (c *Client) Submit(ctx context.Context, batch *v1.Batch) <-chan []*v1.Result {
	own := new(v1.Batch)
	proto.Merge(own, batch)
	for _, group := range own.Groups {
		if len(group.Features) == 0 {
			group.Features = c.features
		}
	}
	return c.batches.submit(ctx, own)
}

// Answer submits the groups as one batch, and waits.
func (c *Client) Answer(ctx context.Context, groups ...*v1.Group) []*v1.Result {
	return <-c.Submit(ctx, &v1.Batch{Groups: groups})
}

// Ask answers one query for the default kind of unit.
func (c *Client) Ask(ctx context.Context, mapName string, query *v1.Query) (*v1.Result, error) {
	result := c.Answer(ctx, Group(mapName, query))[0]
	return result, ErrorOf(result)
}

// FindPath finds one path by "auto". "There is no path" is an answer, not a failure.
func (c *Client) FindPath(ctx context.Context, mapName string, start, goal Cell) (*v1.PathAnswer, error) {
	result, err := c.Ask(ctx, mapName, PathQuery(start, goal))
	return result.GetPath(), err
}

// FindMeshPath is FindPath on a mesh.
func (c *Client) FindMeshPath(ctx context.Context, mapName string, start, goal Point) (*v1.PathAnswer, error) {
	result, err := c.Ask(ctx, mapName, MeshPathQuery(start, goal))
	return result.GetPath(), err
}

// ListSeekers lists them in order of id. An empty mapName means those that steer without a map.
func (c *Client) ListSeekers(ctx context.Context, mapName string) ([]*v1.SeekerInfo, error) {
	all, err := ask[v1.ListSeekersResponse](ctx, c, "SeekerService/ListSeekers", &v1.ListSeekersRequest{Map: mapName})
	return all.GetSeekers(), err
}

// GetSeeker gives what the server keeps for a seeker.
func (c *Client) GetSeeker(ctx context.Context, mapName, id string) (*v1.GetSeekerResponse, error) {
	return ask[v1.GetSeekerResponse](ctx, c, "SeekerService/GetSeeker", &v1.GetSeekerRequest{Map: mapName, Id: id})
}

// ReleaseSeekers says how many had state.
func (c *Client) ReleaseSeekers(ctx context.Context, mapName string, ids ...string) (uint64, error) {
	if len(ids) == 0 {
		return 0, nil
	}
	return c.release(ctx, &v1.ReleaseSeekersRequest{Map: mapName, Ids: ids})
}

// ReleaseAllSeekers says how many had state.
func (c *Client) ReleaseAllSeekers(ctx context.Context, mapName string) (uint64, error) {
	return c.release(ctx, &v1.ReleaseSeekersRequest{Map: mapName, All: true})
}

func (c *Client) release(ctx context.Context, request *v1.ReleaseSeekersRequest) (uint64, error) {
	response, err := ask[v1.ReleaseSeekersResponse](ctx, c, "SeekerService/ReleaseSeekers", request)
	return response.GetReleased(), err
}

// ListAlgorithms gives the server's algorithms, with their parameters.
func (c *Client) ListAlgorithms(ctx context.Context) ([]*v1.Algorithm, error) {
	response, err := ask[v1.ListAlgorithmsResponse](ctx, c, "PathService/ListAlgorithms", &v1.ListAlgorithmsRequest{})
	return response.GetAlgorithms(), err
}

// GetStatus gives the server's counts and limits.
func (c *Client) GetStatus(ctx context.Context) (*v1.GetStatusResponse, error) {
	return ask[v1.GetStatusResponse](ctx, c, "AdminService/GetStatus", &v1.GetStatusRequest{})
}

var onlyReads = regexp.MustCompile(`/(Get|List|Read)`)

// exchange gives the encoded responses to a method such as "MapService/GetMap".
func (c *Client) exchange(ctx context.Context, method string, request proto.Message) ([][]byte, error) {
	encoded, err := c.encode(request)
	if err != nil {
		return nil, err
	}
	_, namesItself := request.(*v1.EditMapRequest)
	return c.connection.exchange(ctx, "/wayline.v1."+method, [][]byte{encoded}, namesItself || onlyReads.MatchString(method))
}

// encode adds the client's features, if the request takes some and lists none.
func (c *Client) encode(request proto.Message) ([]byte, error) {
	message := request.ProtoReflect()
	if field := message.Descriptor().Fields().ByName("features"); field != nil && !message.Has(field) {
		request = proto.Clone(request)
		listed := request.ProtoReflect().Mutable(field).List()
		for _, feature := range c.features {
			listed.Append(protoreflect.ValueOfEnum(feature.Number()))
		}
	}
	encoded, err := proto.Marshal(request)
	if err != nil {
		return nil, invalid("%v", err)
	}
	return encoded, nil
}

type message[T any] interface {
	*T
	proto.Message
}

// ask merges all of a call's responses, and all of its pages.
func ask[T any, Response message[T]](ctx context.Context, c *Client, method string, request proto.Message) (Response, error) {
	whole := Response(new(T))
	for {
		responses, err := c.exchange(ctx, method, request)
		if err == nil {
			err = mergeInto(whole, responses...)
		}
		if err != nil {
			return nil, err
		}
		token := whole.ProtoReflect().Descriptor().Fields().ByName("next_page_token")
		if token == nil || !whole.ProtoReflect().Has(token) {
			return whole, nil
		}
		next := request.ProtoReflect()
		next.Set(next.Descriptor().Fields().ByName("page_token"), whole.ProtoReflect().Get(token))
		whole.ProtoReflect().Clear(token)
	}
}

func mergeInto(whole proto.Message, responses ...[]byte) error {
	for _, response := range responses {
		if err := (proto.UnmarshalOptions{Merge: true}).Unmarshal(response, whole); err != nil {
			return failure(codes.Internal, "the server's response cannot be read: %v", err)
		}
	}
	return nil
}

package wayline

import (
	"context"
	"crypto/rand"
	"encoding/hex"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	v1 "wayline/v1"
)

const (
	chunkBytes = 1 << 20
	// What a number of a list, or the frame round a message, takes at most.
	bytesPerItem = 8
)

// MapParts are what a map is put from.
type MapParts struct {
	Layout *v1.Layout
	// Of a grid: terrain ids, row by row and floor by floor, as they lie under the obstacles.
	Cells []byte
	// In place of cells.
	Mesh        *v1.MeshChunk
	Furnishings *v1.Furnishings
}

// PutOptions are the choices of PutMap.
type PutOptions struct {
	// The default is a durable map.
	Lifetime *v1.Lifetime
	// Allows the name to be taken.
	Replace bool
}

// Ephemeral is the lifetime of a map in one server's memory only. A lease of 0 takes the server's default.
func Ephemeral(idleLeaseSeconds uint32) *v1.Lifetime {
	return &v1.Lifetime{Ephemeral: true, IdleLeaseSeconds: idleLeaseSeconds}
}

// PutMap makes the map with its obstacles and links, or not at all.
func (c *Client) PutMap(ctx context.Context, name string, parts MapParts, options PutOptions) (*v1.PutMapResponse, error) {
	header := &v1.PutMapHeader{Name: name, Layout: parts.completeLayout(), Lifetime: options.Lifetime, Replace: options.Replace}
	requests := []*v1.PutMapRequest{{Part: &v1.PutMapRequest_Header{Header: header}}}
	for _, some := range split(parts.Furnishings) {
		requests = append(requests, &v1.PutMapRequest{Part: &v1.PutMapRequest_Furnishings{Furnishings: some}})
	}
	for _, some := range split(parts.Mesh) {
		requests = append(requests, &v1.PutMapRequest{Part: &v1.PutMapRequest_Mesh{Mesh: some}})
	}
	for rest := parts.Cells; len(rest) > 0; {
		some := rest
		if len(some) > chunkBytes {
			some = some[:chunkBytes]
		}
		requests = append(requests, &v1.PutMapRequest{Part: &v1.PutMapRequest_Cells{Cells: some}})
		rest = rest[len(some):]
	}
	encoded := make([][]byte, len(requests))
	for i, request := range requests {
		var err error
		if encoded[i], err = c.encode(request); err != nil {
			return nil, err
		}
	}
	responses, err := c.connection.exchange(ctx, "/wayline.v1.MapService/PutMap", encoded, false)
	if err != nil {
		return nil, err
	}
	response := new(v1.PutMapResponse)
	return response, mergeInto(response, responses...)
}

func (p MapParts) completeLayout() *v1.Layout {
	layout := new(v1.Layout)
	proto.Merge(layout, p.Layout)
	if layout.Floors == 1 { // It goes without saying, and release 1 would refuse the field.
		layout.Floors = 0
	}
	if p.Mesh != nil {
		layout.Topology = v1.Topology_TOPOLOGY_MESH
		layout.Mesh = &v1.MeshLayout{
			Vertices:        uint32(len(p.Mesh.VerticesXyz) / 3),
			Polygons:        uint32(len(p.Mesh.CornerCounts)),
			Corners:         uint32(len(p.Mesh.Corners)),
			DetailTriangles: uint32(len(p.Mesh.DetailCorners) / 3),
			JoinHeight:      layout.Mesh.GetJoinHeight(),
		}
	}
	return layout
}

// split cuts a message that holds only lists into pieces of about a chunk, which merge into the whole.
func split[M proto.Message](whole M) (pieces []M) {
	whole.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, items protoreflect.Value) bool {
		var piece protoreflect.List
		for i, bytes := 0, chunkBytes; i < items.List().Len(); i++ {
			if bytes >= chunkBytes {
				next := whole.ProtoReflect().New()
				pieces, piece, bytes = append(pieces, next.Interface().(M)), next.Mutable(field).List(), 0
			}
			item := items.List().Get(i)
			piece.Append(item)
			if bytes += bytesPerItem; field.Message() != nil {
				bytes += proto.Size(item.Message().Interface())
			}
		}
		return true
	})
	return pieces
}

// GetMap waits briefly for minVersion, if that is not 0. So do the other calls that take one.
func (c *Client) GetMap(ctx context.Context, name string, minVersion uint64) (*v1.MapInfo, error) {
	response, err := ask[v1.GetMapResponse](ctx, c, "MapService/GetMap", &v1.GetMapRequest{Name: name, MinVersion: minVersion})
	return response.GetMap(), err
}

// ReadMap gives a copy of a grid or a mesh.
func (c *Client) ReadMap(ctx context.Context, name string, minVersion uint64) (*MapData, error) {
	whole, err := c.download(ctx, &v1.ReadMapRequest{Name: name, MinVersion: minVersion})
	if err != nil {
		return nil, err
	}
	data := &MapData{Info: whole.Map, Cells: whole.Cells, Mesh: whole.Mesh}
	data.refurnish(whole.Furnishings)
	return data, nil
}

// ExportMap gives what PutMap takes to make the same map again.
func (c *Client) ExportMap(ctx context.Context, name string, minVersion uint64) (MapParts, error) {
	whole, err := c.download(ctx, &v1.ReadMapRequest{Name: name, MinVersion: minVersion, ObstaclesApart: true})
	return MapParts{whole.GetMap().GetLayout(), whole.GetCells(), whole.GetMesh(), whole.GetFurnishings()}, err
}

func (c *Client) download(ctx context.Context, request *v1.ReadMapRequest) (*v1.ReadMapResponse, error) {
	responses, err := c.exchange(ctx, "MapService/ReadMap", request)
	if err != nil {
		return nil, err
	}
	whole := new(v1.ReadMapResponse)
	var cells []byte
	for _, response := range responses {
		if err := mergeInto(whole, response); err != nil {
			return nil, err
		}
		cells, whole.Cells = append(cells, whole.Cells...), nil
	}
	whole.Cells = cells
	return whole, nil
}

// ListMaps lists them in order of name.
func (c *Client) ListMaps(ctx context.Context) ([]*v1.MapInfo, error) {
	all, err := ask[v1.ListMapsResponse](ctx, c, "MapService/ListMaps", &v1.ListMapsRequest{})
	return all.GetMaps(), err
}

// ListObstacles fills Obstacles on a grid, and MeshObstacles on a mesh.
func (c *Client) ListObstacles(ctx context.Context, name string) (*v1.ListObstaclesResponse, error) {
	return ask[v1.ListObstaclesResponse](ctx, c, "MapService/ListObstacles", &v1.ListObstaclesRequest{Name: name})
}

// ListLinks fills Links on a grid, and MeshLinks on a mesh.
func (c *Client) ListLinks(ctx context.Context, name string) (*v1.ListLinksResponse, error) {
	return ask[v1.ListLinksResponse](ctx, c, "MapService/ListLinks", &v1.ListLinksRequest{Name: name})
}

// Edit applies all of the changes or none.
func (c *Client) Edit(ctx context.Context, name string, changes ...*v1.Change) (*v1.EditMapResponse, error) {
	return c.EditMap(ctx, &v1.EditMapRequest{Name: name, Changes: changes})
}

// EditMap applies the edit once, however often it is resent. The reason "aborted" means that a
// condition was not met.
func (c *Client) EditMap(ctx context.Context, edit *v1.EditMapRequest) (*v1.EditMapResponse, error) {
	id := make([]byte, 16)
	if _, err := rand.Read(id); err != nil {
		return nil, failure(codes.Internal, "cannot make a request id: %v", err)
	}
	named := &v1.EditMapRequest{RequestId: hex.EncodeToString(id)}
	proto.Merge(named, edit)
	return ask[v1.EditMapResponse](ctx, c, "MapService/EditMap", named)
}

// ForkMap makes a copy-on-write instance of a map. A nil lifetime makes a durable one.
func (c *Client) ForkMap(ctx context.Context, name, newName string, lifetime *v1.Lifetime, minVersion uint64) (*v1.MapInfo, error) {
	request := &v1.ForkMapRequest{Name: name, NewName: newName, Lifetime: lifetime, MinVersion: minVersion}
	response, err := ask[v1.ForkMapResponse](ctx, c, "MapService/ForkMap", request)
	return response.GetMap(), err
}

// DeleteMap needs the map to have the uid ifUID, if that is not 0.
func (c *Client) DeleteMap(ctx context.Context, name string, ifUID uint64) error {
	_, err := ask[v1.DeleteMapResponse](ctx, c, "MapService/DeleteMap", &v1.DeleteMapRequest{Name: name, IfUid: ifUID})
	return err
}

package wayline

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/proto"

	v1 "wayline/v1"
)

// A byte of a field's Directions is one of these, or a v1.Direction of 1 to 8.
const (
	AtGoal = 0
	ByLink = 9
	NoWay  = 255
)

// CompactField is a flow field as flat slices: row by row from the top left, and floor by floor.
type CompactField struct {
	MapUID, MapVersion uint64
	// What was sent of its floor, and of any floors above it.
	Area       Rect
	Directions []byte
	// Empty unless the request's form asked for floats.
	Costs []float32
	// By the position at which each begins.
	Links map[Cell]*v1.FieldLink
}

// FieldRequest asks for the field that leads to the goals.
func FieldRequest(mapName string, goals ...Cell) *v1.GetFlowFieldRequest {
	return &v1.GetFlowFieldRequest{Map: mapName, Goals: each(goals, Cell.Message)}
}

// GetFlowField gives the whole field, its chunks merged.
func (c *Client) GetFlowField(ctx context.Context, request *v1.GetFlowFieldRequest) (*v1.GetFlowFieldResponse, error) {
	return ask[v1.GetFlowFieldResponse](ctx, c, "PathService/GetFlowField", request)
}

// GetCompactField gives it at a byte a position, and a float too if the request's form asks for that.
func (c *Client) GetCompactField(ctx context.Context, request *v1.GetFlowFieldRequest) (*CompactField, error) {
	compact := &v1.GetFlowFieldRequest{Form: v1.FieldForm_FIELD_FORM_BYTES}
	proto.Merge(compact, request)
	sent, err := c.GetFlowField(ctx, compact)
	if err != nil {
		return nil, err
	}
	floats := bytes.Join(sent.CostFloats, nil)
	field := &CompactField{
		MapUID:     sent.MapUid,
		MapVersion: sent.MapVersion,
		Area:       Rect{int(sent.X), int(sent.Y), int(sent.Width), int(sent.Height), int(compact.Window.GetFloor())},
		Directions: bytes.Join(sent.DirectionBytes, nil),
		Costs:      make([]float32, len(floats)/4),
		Links:      map[Cell]*v1.FieldLink{},
	}
	for i := range field.Costs {
		field.Costs[i] = math.Float32frombits(binary.LittleEndian.Uint32(floats[4*i:]))
	}
	for _, link := range sent.Links {
		field.Links[CellOf(link.From)] = link
	}
	return field, nil
}

// IndexOf says where a position is in the slices, if it was sent.
func (f *CompactField) IndexOf(position Cell) (int, bool) {
	x, y, floor := position.X-f.Area.X, position.Y-f.Area.Y, position.Floor-f.Area.Floor
	index := (floor*f.Area.Height+y)*f.Area.Width + x
	return index, x >= 0 && x < f.Area.Width && y >= 0 && y < f.Area.Height && index >= 0 && index < len(f.Directions)
}

// Next says where to go from there, if there is a way: the same cell at a goal, and the far end of a link.
func (f *CompactField) Next(position Cell) (Cell, bool) {
	index, sent := f.IndexOf(position)
	if !sent || f.Directions[index] == NoWay {
		return Cell{}, false
	}
	if f.Directions[index] == ByLink {
		link, known := f.Links[position]
		return CellOf(link.GetTo()), known
	}
	step := StepOf(v1.Direction(f.Directions[index]))
	return Cell{position.X + step.X, position.Y + step.Y, position.Floor}, true
}

var directionSteps = []Cell{{}, At(0, -1), At(1, -1), At(1, 0), At(1, 1), At(0, 1), At(-1, 1), At(-1, 0), At(-1, -1)}

// StepOf gives what a direction adds to X and Y: nothing at a goal and where there is no way.
func StepOf(direction v1.Direction) Cell {
	if direction < 0 || int(direction) >= len(directionSteps) {
		return Cell{}
	}
	return directionSteps[direction]
}

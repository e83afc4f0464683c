package wayline

import (
	"math"

	v1 "wayline/v1"
)

// Cell (0, 0) is at the top left; X grows right and Y down. On hexes they are the column and the row.
type Cell struct{ X, Y, Floor int }

// At is a cell on floor 0.
func At(x, y int) Cell { return Cell{X: x, Y: y} }

// Rect is the cells from (X, Y) to (X + Width - 1, Y + Height - 1).
type Rect struct{ X, Y, Width, Height, Floor int }

// Position is a point or a vector in the plane.
type Position struct{ X, Y float64 }

// Point is on or near a mesh, in the world's units. Y is up.
type Point struct{ X, Y, Z float64 }

// narrow keeps a coordinate that no message can hold off every map.
func narrow(n int) int32 {
	return int32(math.Max(math.MinInt32, math.Min(math.MaxInt32, float64(n))))
}

// CellOf reads a message.
func CellOf(cell *v1.Cell) Cell {
	return Cell{int(cell.GetX()), int(cell.GetY()), int(cell.GetFloor())}
}

// PointOf reads a message.
func PointOf(point *v1.Vector3) Point { return Point{point.GetX(), point.GetY(), point.GetZ()} }

// Rect is the rectangle of this one cell.
func (c Cell) Rect() Rect { return Rect{c.X, c.Y, 1, 1, c.Floor} }

// Message is for the fields that no function here fills.
func (c Cell) Message() *v1.Cell {
	return &v1.Cell{X: narrow(c.X), Y: narrow(c.Y), Floor: narrow(c.Floor)}
}

// Message is as that of Cell.
func (r Rect) Message() *v1.Rect {
	return &v1.Rect{X: narrow(r.X), Y: narrow(r.Y), Width: narrow(r.Width), Height: narrow(r.Height), Floor: narrow(r.Floor)}
}

// Message is as that of Cell.
func (p Position) Message() *v1.Vector2 { return &v1.Vector2{X: p.X, Y: p.Y} }

// Message is as that of Cell.
func (p Point) Message() *v1.Vector3 { return &v1.Vector3{X: p.X, Y: p.Y, Z: p.Z} }

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// optional is each, for a list that may stay empty while every entry is zero.
func optional[From any, To comparable](items []From, convert func(From) To) []To {
	var zero To
	for _, item := range items {
		if convert(item) != zero {
			return each(items, convert)
		}
	}
	return nil
}

// PackCells gives an xy field and the floors beside it:
//
//	query.AvoidXy, query.AvoidFloors = wayline.PackCells(cells)
func PackCells(cells []Cell) (xy, floors []int32) {
	for _, cell := range cells {
		xy = append(xy, narrow(cell.X), narrow(cell.Y))
	}
	return xy, optional(cells, func(cell Cell) int32 { return narrow(cell.Floor) })
}

// UnpackCells reads an xy field and the floors beside it. Those of a path are its turning points, by default.
func UnpackCells(xy, floors []int32) []Cell {
	cells := make([]Cell, len(xy)/2)
	for i := range cells {
		if cells[i] = At(int(xy[2*i]), int(xy[2*i+1])); i < len(floors) {
			cells[i].Floor = int(floors[i])
		}
	}
	return cells
}

// PackPoints gives an xyz field.
func PackPoints(points []Point) (xyz []float64) {
	for _, point := range points {
		xyz = append(xyz, point.X, point.Y, point.Z)
	}
	return xyz
}

// UnpackPoints reads an xyz field, such as a path on a mesh.
func UnpackPoints(xyz []float64) []Point {
	points := make([]Point, len(xyz)/3)
	for i := range points {
		points[i] = Point{xyz[3*i], xyz[3*i+1], xyz[3*i+2]}
	}
	return points
}

// Step is a cell of a path, and how the unit gets there.
type Step struct {
	Cell Cell
	// The name of the link that leads here; empty on foot and at the start.
	Link string
}

// PathCells gives every cell from the start, in either encoding. An any-angle leg gives the cells
// nearest its line, and a link its two ends and nothing between. On squares the layout may be nil.
func PathCells(layout *v1.Layout, path *v1.PathAnswer) []Cell {
	return each(PathSteps(layout, path), func(step Step) Cell { return step.Cell })
}

// PathSteps is PathCells, for a game that plays a climb or a teleport at each link.
func PathSteps(layout *v1.Layout, path *v1.PathAnswer) (steps []Step) {
	points, links := UnpackCells(path.GetXy(), path.GetFloors()), path.GetLinks()
	line := squareLine
	if topology := layout.GetTopology(); IsHex(topology) {
		line = func(from, to Cell) []Cell { return hexLine(topology, from, to) }
	}
	for i, point := range points {
		switch {
		case i == 0:
			steps = append(steps, Step{Cell: point})
		case len(links) > 0 && int(links[0].Index) == i-1:
			steps, links = append(steps, Step{point, links[0].Name}), links[1:]
		default:
			for _, cell := range line(points[i-1], point) {
				steps = append(steps, Step{Cell: cell})
			}
		}
	}
	return steps
}

// squareLine gives the cells after from.
func squareLine(from, to Cell) (cells []Cell) {
	dx, dy := float64(to.X-from.X), float64(to.Y-from.Y)
	steps := math.Max(math.Abs(dx), math.Abs(dy))
	for step := 1.0; step <= steps; step++ {
		share := step / steps
		cells = append(cells, Cell{from.X + int(math.Round(share*dx)), from.Y + int(math.Round(share*dy)), to.Floor})
	}
	return cells
}

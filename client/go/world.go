package wayline

import (
	"math"

	v1 "wayline/v1"
)

// In cell sizes: from a hex's centre to a corner, and from one row or column of hexes to the next.
var (
	hexRadius = 1 / math.Sqrt(3)
	hexPitch  = 1.5 * hexRadius
)

// WorldToCell gives the cell that holds a position in the game's own units. It may lie off the map, as
// it does for NaN. Hexes are regular, a cell size from centre to centre, and the origin is a corner of
// the box round them.
func WorldToCell(layout *v1.Layout, position Position) Cell {
	placement, size := layout.GetPlacement(), cellSize(layout)
	if IsHex(layout.GetTopology()) {
		x, y := (position.X-placement.GetOriginX())/size, (position.Y-placement.GetOriginY())/size
		return hexAt(layout.Topology, Position{x, flipped(layout, y)})
	}
	cell := At(wholeCells(position.X, placement.GetOriginX(), size), wholeCells(position.Y, placement.GetOriginY(), size))
	if placement.GetYUp() {
		cell.Y = int(layout.Height) - 1 - cell.Y
	}
	return cell
}

// CellToWorld gives the centre of the cell.
func CellToWorld(layout *v1.Layout, cell Cell) Position {
	centre := Position{float64(cell.X) + 0.5, float64(cell.Y) + 0.5}
	if IsHex(layout.GetTopology()) {
		centre = hexCentre(layout.Topology, cell)
	}
	placement, size := layout.GetPlacement(), cellSize(layout)
	return Position{placement.GetOriginX() + centre.X*size, placement.GetOriginY() + flipped(layout, centre.Y)*size}
}

// WorldWaypoints gives the centres of a path's points.
func WorldWaypoints(layout *v1.Layout, path *v1.PathAnswer) []Position {
	return each(UnpackCells(path.GetXy(), nil), func(cell Cell) Position { return CellToWorld(layout, cell) })
}

func cellSize(layout *v1.Layout) float64 {
	size := layout.GetPlacement().GetCellSize()
	orDefault(&size, 1)
	return size
}

// coordinate keeps a whole number that is huge, or NaN, off every map.
func coordinate(whole float64) int {
	if !(whole > -1<<30) {
		return -1 << 30
	}
	return int(math.Min(whole, 1<<30))
}

// wholeCells gives a position on a border to the cell that begins there, also where arithmetic falls a
// hair short, as 0.3 / 0.1 does. The hair grows with the numbers, which lie further apart far from 0.
func wholeCells(position, origin, size float64) int {
	const epsilon = 0x1p-52
	rounding := 2 * epsilon * (math.Abs(position) + math.Abs(origin))
	return coordinate(math.Floor((position-origin)/size + math.Min(math.Max(rounding/size, 1e-9), 0.25)))
}

// What follows is in cell sizes, from the top left of the box round the grid.

// flipped turns y over if the world's points up.
func flipped(layout *v1.Layout, y float64) float64 {
	height := float64(layout.GetHeight())
	switch {
	case !layout.GetPlacement().GetYUp():
		return y
	case hasShiftedRows(layout.Topology):
		return (height-1)*hexPitch + 2*hexRadius - y
	case IsHex(layout.Topology):
		return height + 0.5 - y
	default:
		return height - y
	}
}

// firstHexAlong is where the centre of cell (0, 0) lies along its row or column.
func firstHexAlong(topology v1.Topology) float64 {
	if shiftsEvenLines(topology) {
		return 1
	}
	return 0.5
}

func hexCentre(topology v1.Topology, cell Cell) Position {
	hex := ToAxial(topology, cell)
	q, r := float64(hex.Q), float64(hex.R)
	if hasShiftedRows(topology) {
		return Position{firstHexAlong(topology) + q + r/2, hexRadius + r*hexPitch}
	}
	return Position{hexRadius + q*hexPitch, firstHexAlong(topology) + r + q/2}
}

func hexAt(topology v1.Topology, at Position) Cell {
	if hasShiftedRows(topology) {
		r := (at.Y - hexRadius) / hexPitch
		return ToOffset(topology, NearestHex(at.X-firstHexAlong(topology)-r/2, r), 0)
	}
	q := (at.X - hexRadius) / hexPitch
	return ToOffset(topology, NearestHex(q, at.Y-firstHexAlong(topology)-q/2), 0)
}

package wayline

import (
	"math"

	v1 "wayline/v1"
)

// Axial coordinates make the geometry of hexes simpler than a Cell's column and row do. In the "-r"
// layouts R is the row; in the "-q" layouts Q is the column. The functions below need a topology of
// hexes, and hold for negative cells too.
type Axial struct{ Q, R int }

// IsHex says whether the topology is one of hexes.
func IsHex(topology v1.Topology) bool {
	return hasShiftedRows(topology) || topology == v1.Topology_TOPOLOGY_HEX_ODD_Q || topology == v1.Topology_TOPOLOGY_HEX_EVEN_Q
}

// hasShiftedRows says whether the hexes are pointed at the top. Otherwise columns are shifted.
func hasShiftedRows(topology v1.Topology) bool {
	return topology == v1.Topology_TOPOLOGY_HEX_ODD_R || topology == v1.Topology_TOPOLOGY_HEX_EVEN_R
}

func shiftsEvenLines(topology v1.Topology) bool {
	return topology == v1.Topology_TOPOLOGY_HEX_EVEN_R || topology == v1.Topology_TOPOLOGY_HEX_EVEN_Q
}

// lag is by how many hexes the axial coordinate along a row or column lags the offset one.
func lag(topology v1.Topology, line int) int {
	if shiftsEvenLines(topology) {
		line++
	}
	return line >> 1
}

// ToAxial leaves the floor out.
func ToAxial(topology v1.Topology, cell Cell) Axial {
	if hasShiftedRows(topology) {
		return Axial{cell.X - lag(topology, cell.Y), cell.Y}
	}
	return Axial{cell.X, cell.Y - lag(topology, cell.X)}
}

// ToOffset undoes ToAxial.
func ToOffset(topology v1.Topology, hex Axial, floor int) Cell {
	if hasShiftedRows(topology) {
		return Cell{hex.Q + lag(topology, hex.R), hex.R, floor}
	}
	return Cell{hex.Q, hex.R + lag(topology, hex.Q), floor}
}

// NearestHex gives the hex that holds a point in fractional axial coordinates.
func NearestHex(q, r float64) Axial {
	// With s = -q - r, the three must still sum to 0 once rounded: the one that moved most gives way.
	s := -q - r
	wholeQ, wholeR, wholeS := math.Floor(q+0.5), math.Floor(r+0.5), math.Floor(s+0.5)
	qMoved, rMoved, sMoved := math.Abs(wholeQ-q), math.Abs(wholeR-r), math.Abs(wholeS-s)
	if qMoved > rMoved && qMoved > sMoved {
		wholeQ = -wholeR - wholeS
	} else if rMoved > sMoved {
		wholeR = -wholeQ - wholeS
	}
	return Axial{coordinate(wholeQ), coordinate(wholeR)}
}

// HexDistance is in steps, over open ground and whatever the floors.
func HexDistance(topology v1.Topology, from, to Cell) int {
	start, end := ToAxial(topology, from), ToAxial(topology, to)
	q, r := float64(end.Q-start.Q), float64(end.R-start.R)
	return int(math.Abs(q)+math.Abs(r)+math.Abs(q+r)) / 2
}

// HexNeighbours are in order round the cell, on its floor.
func HexNeighbours(topology v1.Topology, cell Cell) []Cell {
	hex := ToAxial(topology, cell)
	return each([]Axial{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}, func(step Axial) Cell {
		return ToOffset(topology, Axial{hex.Q + step.Q, hex.R + step.R}, cell.Floor)
	})
}

// hexLine gives the cells after from.
func hexLine(topology v1.Topology, from, to Cell) (cells []Cell) {
	const nudge = 1e-7 // Moves a line that runs along edges off them, so that it keeps to one side.
	start, end, steps := ToAxial(topology, from), ToAxial(topology, to), HexDistance(topology, from, to)
	for step := 1; step <= steps; step++ {
		share := float64(step) / float64(steps)
		q := float64(start.Q) + share*float64(end.Q-start.Q) + nudge
		r := float64(start.R) + share*float64(end.R-start.R) + 2*nudge
		cells = append(cells, ToOffset(topology, NearestHex(q, r), to.Floor))
	}
	return cells
}

package wayline

import v1 "wayline/v1"

// MatrixRows gives a row of costs for each start, with +Inf where there is no path.
func MatrixRows(matrix *v1.MatrixAnswer, goalCount int) (rows [][]float64) {
	for rest := matrix.GetCosts(); goalCount > 0 && len(rest) > 0; {
		rows = append(rows, cut(&rest, goalCount))
	}
	return rows
}

// PlanRoutes gives each unit's cell at each tick, from 0 until it arrives for good.
func PlanRoutes(plan *v1.PlanAnswer) [][]Cell {
	rest := UnpackCells(plan.GetXy(), plan.GetFloors())
	return each(plan.GetArrivalTicks(), func(arrival uint32) []Cell { return cut(&rest, int(arrival)+1) })
}

// CrowdVelocities gives one for each disc. On a mesh, each Y is along the world's Z.
func CrowdVelocities(crowd *v1.CrowdAnswer) []Position {
	velocities := make([]Position, len(crowd.GetVelocities())/2)
	for i := range velocities {
		velocities[i] = Position{crowd.Velocities[2*i], crowd.Velocities[2*i+1]}
	}
	return velocities
}

// RegionCells gives every cell that the unit can reach, if it has no path.
func RegionCells(explanation *v1.ExplainAnswer) (cells []Cell) {
	for _, mask := range explanation.GetRegion() {
		rect, width := mask.Rect, int(mask.Rect.GetWidth())
		for i := 0; i < width*int(rect.GetHeight()) && i/8 < len(mask.Bits); i++ {
			if mask.Bits[i/8]>>(i%8)&1 == 1 {
				cells = append(cells, Cell{int(rect.X) + i%width, int(rect.Y) + i/width, int(rect.Floor)})
			}
		}
	}
	return cells
}

// RegionPolygons is RegionCells on a mesh.
func RegionPolygons(explanation *v1.ExplainAnswer) [][]Point {
	rest := UnpackPoints(explanation.GetRegionXyz())
	return each(explanation.GetRegionCornerCounts(), func(count uint32) []Point { return cut(&rest, int(count)) })
}

// cut takes the first items off a list: fewer, where a watch has cut the answer short.
func cut[T any](rest *[]T, count int) (first []T) {
	if count > len(*rest) {
		count = len(*rest)
	}
	first, *rest = (*rest)[:count:count], (*rest)[count:]
	return first
}

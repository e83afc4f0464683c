package wayline

import v1 "wayline/v1"

// Group holds queries that share a map and a kind of unit.
func Group(mapName string, queries ...*v1.Query) *v1.Group {
	return &v1.Group{Map: mapName, Queries: queries}
}

// Symbol names a terrain.
func Symbol(symbol string) *v1.TerrainRef {
	return &v1.TerrainRef{Terrain: &v1.TerrainRef_Symbol{Symbol: symbol}}
}

// OverrideCost is for a profile's Costs: the terrain costs this much, even if the legend blocks it.
func OverrideCost(symbol string, cost float64) *v1.CostOverride {
	return &v1.CostOverride{Terrain: Symbol(symbol), Change: &v1.CostOverride_Cost{Cost: cost}}
}

// BlockTerrain is for a profile's Costs: the unit cannot enter the terrain.
func BlockTerrain(symbol string) *v1.CostOverride {
	return &v1.CostOverride{Terrain: Symbol(symbol), Change: &v1.CostOverride_Blocked{Blocked: true}}
}

// ExtraCost is for a group's ExtraCosts: it raises what the cells cost to enter.
func ExtraCost(cost float64, rects ...Rect) *v1.ExtraCost {
	return &v1.ExtraCost{Cost: cost, Rects: each(rects, Rect.Message)}
}

// PathQuery asks for the way to whichever goal is cheapest. With no goals, it takes the group's.
func PathQuery(start Cell, goals ...Cell) *v1.Query {
	return &v1.Query{Kind: &v1.Query_Path{Path: &v1.PathQuery{Start: start.Message(), Goals: each(goals, Cell.Message)}}}
}

// ExplainQuery asks why that path query has no path, and what would give it one.
func ExplainQuery(start Cell, goals ...Cell) *v1.Query {
	question := &v1.ExplainQuery_Path{Path: PathQuery(start, goals...).GetPath()}
	return &v1.Query{Kind: &v1.Query_Explain{Explain: &v1.ExplainQuery{Question: question}}}
}

// SightQuery asks whether the line between two cells is clear.
func SightQuery(from, to Cell) *v1.Query {
	return &v1.Query{Kind: &v1.Query_Sight{Sight: &v1.SightQuery{From: from.Message(), To: to.Message()}}}
}

// ReachableQuery asks whether a path exists, without finding it.
func ReachableQuery(start, goal Cell) *v1.Query {
	return &v1.Query{Kind: &v1.Query_Reachable{Reachable: &v1.ReachableQuery{Start: start.Message(), Goal: goal.Message()}}}
}

// AreaQuery asks for every position within a movement cost.
func AreaQuery(start Cell, maxCost float64) *v1.Query {
	return &v1.Query{Kind: &v1.Query_Area{Area: &v1.AreaQuery{Start: start.Message(), MaxCost: maxCost}}}
}

// RandomCellQuery draws a position that the unit can reach.
func RandomCellQuery(start Cell, radiusCells float64, seed uint64) *v1.Query {
	query := &v1.RandomCellQuery{Start: start.Message(), RadiusCells: radiusCells, Seed: seed}
	return &v1.Query{Kind: &v1.Query_RandomCell{RandomCell: query}}
}

// FleeQuery asks for the cheapest path to a distance from every threat.
func FleeQuery(start Cell, threats []Cell, distanceCells float64) *v1.Query {
	query := &v1.FleeQuery{Start: start.Message(), Threats: each(threats, Cell.Message), DistanceCells: distanceCells}
	return &v1.Query{Kind: &v1.Query_Flee{Flee: query}}
}

// InterceptQuery asks for a path that meets a target which walks the route from where it is now.
// Speeds are in cost a second.
func InterceptQuery(start Cell, route []Cell, speed, targetSpeed float64) *v1.Query {
	query := &v1.InterceptQuery{Start: start.Message(), SpeedCostPerSecond: speed, TargetSpeedCostPerSecond: targetSpeed}
	query.RouteXy, query.RouteFloors = PackCells(route)
	return &v1.Query{Kind: &v1.Query_Intercept{Intercept: query}}
}

// ValidateQuery asks whether the cells can still be walked.
func ValidateQuery(path []Cell) *v1.Query {
	xy, floors := PackCells(path)
	return ValidateAnswerQuery(&v1.PathAnswer{Xy: xy, Floors: floors})
}

// ValidateAnswerQuery asks whether an earlier answer can still be walked, by the same links.
func ValidateAnswerQuery(path *v1.PathAnswer) *v1.Query {
	query := &v1.ValidateQuery{Xy: path.GetXy(), Floors: path.GetFloors(), Links: path.GetLinks(), AnyAngle: path.GetAnyAngle()}
	return &v1.Query{Kind: &v1.Query_Validate{Validate: query}}
}

// MatrixQuery asks for the cost from each start to each goal. With no goals, it takes the group's.
func MatrixQuery(starts, goals []Cell) *v1.Query {
	query := new(v1.MatrixQuery)
	query.StartsXy, query.StartsFloors = PackCells(starts)
	query.GoalsXy, query.GoalsFloors = PackCells(goals)
	return &v1.Query{Kind: &v1.Query_Matrix{Matrix: query}}
}

// AssignmentQuery asks for a different goal for each start, at the least total cost.
func AssignmentQuery(starts, goals []Cell) *v1.Query {
	query := MatrixQuery(starts, goals)
	query.GetMatrix().Assign, query.GetMatrix().OmitCosts = true, true
	return query
}

// SteerQuery asks for one step of potential-field steering, in cells and seconds.
func SteerQuery(position, velocity Position, radius float64, goal Position) *v1.Query {
	unit := &v1.Disc{Position: position.Message(), VelocityCellsPerSecond: velocity.Message(), RadiusCells: radius}
	return &v1.Query{Kind: &v1.Query_Steer{Steer: &v1.SteerQuery{Unit: unit, Goal: goal.Message()}}}
}

// MeshPathQuery is PathQuery on a mesh. So are the others below that have a twin above.
func MeshPathQuery(start Point, goals ...Point) *v1.Query {
	query := &v1.MeshPathQuery{Start: start.Message(), Goals: each(goals, Point.Message)}
	return &v1.Query{Kind: &v1.Query_MeshPath{MeshPath: query}}
}

func MeshExplainQuery(start Point, goals ...Point) *v1.Query {
	question := &v1.ExplainQuery_MeshPath{MeshPath: MeshPathQuery(start, goals...).GetMeshPath()}
	return &v1.Query{Kind: &v1.Query_Explain{Explain: &v1.ExplainQuery{Question: question}}}
}

// MeshNearestQuery asks for the nearest point where the unit can stand.
func MeshNearestQuery(position Point) *v1.Query {
	return &v1.Query{Kind: &v1.Query_MeshNearest{MeshNearest: &v1.MeshNearestQuery{Position: position.Message()}}}
}

// MeshHeightQuery asks for the ground straight above or below a position.
func MeshHeightQuery(position Point) *v1.Query {
	return &v1.Query{Kind: &v1.Query_MeshHeight{MeshHeight: &v1.MeshHeightQuery{Position: position.Message()}}}
}

// MeshRaycastQuery asks how far the unit can walk in a straight line.
func MeshRaycastQuery(from, to Point) *v1.Query {
	return &v1.Query{Kind: &v1.Query_MeshRaycast{MeshRaycast: &v1.MeshRaycastQuery{From: from.Message(), To: to.Message()}}}
}

func MeshReachableQuery(start, goal Point) *v1.Query {
	query := &v1.MeshReachableQuery{Start: start.Message(), Goal: goal.Message()}
	return &v1.Query{Kind: &v1.Query_MeshReachable{MeshReachable: query}}
}

// MeshRandomPointQuery draws a point that the unit can reach. A radius of 0 is no limit.
func MeshRandomPointQuery(start Point, radius float64, seed uint64) *v1.Query {
	query := &v1.MeshRandomPointQuery{Start: start.Message(), Radius: radius, Seed: seed}
	return &v1.Query{Kind: &v1.Query_MeshRandomPoint{MeshRandomPoint: query}}
}

func MeshValidateQuery(path []Point) *v1.Query {
	return MeshValidateAnswerQuery(&v1.PathAnswer{Xyz: PackPoints(path)})
}

func MeshValidateAnswerQuery(path *v1.PathAnswer) *v1.Query {
	query := &v1.MeshValidateQuery{Xyz: path.GetXyz(), Links: path.GetLinks()}
	return &v1.Query{Kind: &v1.Query_MeshValidate{MeshValidate: query}}
}

func MeshMatrixQuery(starts, goals []Point) *v1.Query {
	query := &v1.MeshMatrixQuery{StartsXyz: PackPoints(starts), GoalsXyz: PackPoints(goals)}
	return &v1.Query{Kind: &v1.Query_MeshMatrix{MeshMatrix: query}}
}

func MeshAssignmentQuery(starts, goals []Point) *v1.Query {
	query := MeshMatrixQuery(starts, goals)
	query.GetMeshMatrix().Assign, query.GetMeshMatrix().OmitCosts = true, true
	return query
}

package wayline

import (
	"time"

	v1 "wayline/v1"
)

// PlanUnit is a unit on cells.
type PlanUnit struct {
	Cell Cell
	// Without one it stays, but steps aside for others unless it is Fixed.
	Goal  *Cell
	Fixed bool
	// These two default to the group's. Units of one kind must share one Profile, not hold copies.
	SizeCells uint32
	Profile   *v1.Profile
}

// SquadUnit has the fields of a PlanUnit, and more.
type SquadUnit struct {
	// The same from tick to tick.
	ID        uint64
	Cell      Cell
	Goal      *Cell
	Fixed     bool
	SizeCells uint32
	Profile   *v1.Profile
	// 0 means 1.
	TicksPerStep uint32
	// It gives way to higher ones.
	Priority int32
}

// CrowdUnit is a disc on a grid, in cells and seconds.
type CrowdUnit struct {
	ID                 uint64
	Position, Velocity Position
	// Without one it stands still, but may be nudged.
	Goal             *Position
	Radius, MaxSpeed float64
	Priority         int32
	Floor, GoalFloor int
}

// MeshCrowdUnit is a disc on a mesh, in the world's units. Its velocity's Y is along the world's Z.
type MeshCrowdUnit struct {
	ID               uint64
	Position         Point
	Velocity         Position
	Goal             *Point
	Radius, MaxSpeed float64
	Priority         int32
}

// SquadQuery asks for one step for each unit. Use the same seeker on every tick.
func SquadQuery(seeker string, units []SquadUnit) *v1.Query {
	return &v1.Query{Seeker: seeker, Kind: &v1.Query_Squad{Squad: &v1.SquadQuery{
		Units: gridUnits(each(units, func(u SquadUnit) PlanUnit {
			return PlanUnit{u.Cell, u.Goal, u.Fixed, u.SizeCells, u.Profile}
		})),
		Ids:          each(units, func(u SquadUnit) uint64 { return u.ID }),
		TicksPerStep: optional(units, func(u SquadUnit) uint32 { return u.TicksPerStep }),
		Priorities:   optional(units, func(u SquadUnit) int32 { return u.Priority }),
	}}}
}

// PlanQuery asks for whole routes, improved until the budget ends. With none, one seed gives one plan.
func PlanQuery(units []PlanUnit, budget time.Duration) *v1.Query {
	milliseconds := uint32(narrow(int((budget + time.Millisecond - 1).Milliseconds())))
	return &v1.Query{Kind: &v1.Query_Plan{Plan: &v1.PlanQuery{Units: gridUnits(units), BudgetMs: milliseconds}}}
}

func gridUnits(units []PlanUnit) *v1.GridUnits {
	packed := &v1.GridUnits{
		Idle:       optional(units, func(u PlanUnit) bool { return u.Goal == nil }),
		Fixed:      optional(units, func(u PlanUnit) bool { return u.Fixed }),
		SizesCells: optional(units, func(u PlanUnit) uint32 { return u.SizeCells }),
	}
	packed.Xy, packed.Floors = PackCells(each(units, func(u PlanUnit) Cell { return u.Cell }))
	packed.GoalsXy, packed.GoalsFloors = PackCells(each(units, func(u PlanUnit) Cell { return valueOr(u.Goal, u.Cell) }))
	numbers := map[*v1.Profile]uint32{nil: 0}
	packed.ProfileNumbers = optional(units, func(u PlanUnit) uint32 {
		if _, known := numbers[u.Profile]; !known {
			packed.Profiles = append(packed.Profiles, u.Profile)
			numbers[u.Profile] = uint32(len(packed.Profiles))
		}
		return numbers[u.Profile]
	})
	return packed
}

// CrowdQuery asks for a velocity for each disc, to hold for that many seconds. Use the same seeker on every tick.
func CrowdQuery(seeker string, seconds float64, units []CrowdUnit) *v1.Query {
	return &v1.Query{Seeker: seeker, Kind: &v1.Query_Crowd{Crowd: &v1.CrowdQuery{
		Seconds:     seconds,
		Ids:         each(units, func(u CrowdUnit) uint64 { return u.ID }),
		Xy:          pairs(units, func(u CrowdUnit) Position { return u.Position }),
		Floors:      optional(units, func(u CrowdUnit) int32 { return narrow(u.Floor) }),
		GoalsXy:     pairs(units, func(u CrowdUnit) Position { return valueOr(u.Goal, u.Position) }),
		GoalsFloors: optional(units, func(u CrowdUnit) int32 { return narrow(u.GoalFloor) }),
		Velocities:  pairs(units, func(u CrowdUnit) Position { return u.Velocity }),
		Radii:       each(units, func(u CrowdUnit) float64 { return u.Radius }),
		MaxSpeeds:   each(units, func(u CrowdUnit) float64 { return u.MaxSpeed }),
		Priorities:  optional(units, func(u CrowdUnit) int32 { return u.Priority }),
		Idle:        optional(units, func(u CrowdUnit) bool { return u.Goal == nil }),
	}}}
}

// MeshCrowdQuery is CrowdQuery on a mesh.
func MeshCrowdQuery(seeker string, seconds float64, units []MeshCrowdUnit) *v1.Query {
	query := CrowdQuery(seeker, seconds, each(units, func(u MeshCrowdUnit) CrowdUnit {
		return CrowdUnit{ID: u.ID, Velocity: u.Velocity, Radius: u.Radius, MaxSpeed: u.MaxSpeed, Priority: u.Priority}
	}))
	crowd := query.GetCrowd()
	crowd.Xy, crowd.GoalsXy = nil, nil
	crowd.Xyz = PackPoints(each(units, func(u MeshCrowdUnit) Point { return u.Position }))
	crowd.GoalsXyz = PackPoints(each(units, func(u MeshCrowdUnit) Point { return valueOr(u.Goal, u.Position) }))
	crowd.Idle = optional(units, func(u MeshCrowdUnit) bool { return u.Goal == nil })
	return query
}

// MoveUnits plays a tick: each disc takes its velocity and moves, or goes to the far end of its link.
// The units are those that were asked about, in the same order.
func MoveUnits(units []CrowdUnit, crowd *v1.CrowdAnswer, seconds float64) {
	for i, velocity := range CrowdVelocities(crowd) {
		u := &units[i]
		u.Velocity, u.Position = velocity, Position{u.Position.X + velocity.X*seconds, u.Position.Y + velocity.Y*seconds}
	}
	for _, link := range crowd.GetLinks() {
		units[link.Unit].Position = Position{link.Exit.GetX(), link.Exit.GetY()}
		units[link.Unit].Floor = int(link.ExitFloor)
	}
}

// MoveMeshUnits is MoveUnits on a mesh.
func MoveMeshUnits(units []MeshCrowdUnit, crowd *v1.CrowdAnswer, seconds float64) {
	for i, velocity := range CrowdVelocities(crowd) {
		u := &units[i]
		u.Velocity = velocity
		u.Position = Point{u.Position.X + velocity.X*seconds, crowd.Heights[i], u.Position.Z + velocity.Y*seconds}
	}
	for _, link := range crowd.GetLinks() {
		units[link.Unit].Position = PointOf(link.MeshExit)
	}
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func pairs(units []CrowdUnit, of func(CrowdUnit) Position) (xy []float64) {
	for _, unit := range units {
		xy = append(xy, of(unit).X, of(unit).Y)
	}
	return xy
}

package wayline

import (
	"google.golang.org/protobuf/proto"

	v1 "wayline/v1"
)

// MapData is a client's copy of one version of a map. Its zero value awaits a snapshot.
type MapData struct {
	Info *v1.MapInfo
	// Of a grid: terrain ids, row by row and floor by floor, with obstacles painted in.
	Cells []byte
	// Of a mesh: the polygons as they were put.
	Mesh *v1.MeshChunk
	// These are by name. There are no links unless the client has opted into them.
	Links         map[string]*v1.Link
	MeshLinks     map[string]*v1.MeshLink
	MeshObstacles map[string]*v1.MeshObstacle
	// With the uid and the version, it is where a watch resumes.
	Digest uint64
}

// IndexOf says where a cell is in Cells, if it is on the map.
func (m *MapData) IndexOf(cell Cell) (int, bool) { return indexOf(m.Info.GetLayout(), cell) }

// TerrainAt is nil off the map.
func (m *MapData) TerrainAt(cell Cell) *v1.Terrain {
	if index, inside := m.IndexOf(cell); inside {
		return m.Info.Layout.Legend[m.Cells[index]]
	}
	return nil
}

// IsOpen says whether the cell is on the map, and not blocked by the legend.
func (m *MapData) IsOpen(cell Cell) bool {
	terrain := m.TerrainAt(cell)
	return terrain != nil && !terrain.Blocked
}

// Apply takes an update of a watch. One that does not fit is refused, and changes nothing.
func (m *MapData) Apply(update *v1.WatchMapResponse) error {
	fresh, info := update.Snapshot != nil, m.Info
	if fresh {
		info = update.Snapshot
	} else if info == nil || update.Uid != info.Uid {
		return invalid("this update is for another map than the one held")
	}
	layout := info.GetLayout()
	for _, patch := range update.Patches {
		if !fits(patch, layout) {
			return invalid("a patch of the update does not fit the map")
		}
	}
	info = proto.Clone(info).(*v1.MapInfo)
	if fresh {
		*m = MapData{Cells: make([]byte, int(layout.GetWidth())*int(layout.GetHeight())*floorCount(layout)), Mesh: update.Mesh}
	}
	for _, patch := range update.Patches {
		rect := patch.Rect
		for y, width := 0, int(rect.Width); y < int(rect.Height); y++ {
			at, _ := indexOf(layout, Cell{int(rect.X), int(rect.Y) + y, int(rect.Floor)})
			old, row := m.Cells[at:][:width], patch.Cells[y*width:][:width]
			if !fresh {
				info.BlockedCells += countBlocked(row, layout) - countBlocked(old, layout)
			}
			copy(old, row)
		}
	}
	linksBefore := len(m.Links) + len(m.MeshLinks)
	for _, name := range update.RemovedLinks {
		delete(m.Links, name)
		delete(m.MeshLinks, name)
	}
	for _, name := range update.RemovedMeshObstacles {
		delete(m.MeshObstacles, name)
	}
	m.refurnish(&v1.Furnishings{Links: update.PlacedLinks, MeshLinks: update.PlacedMeshLinks, MeshObstacles: update.PlacedMeshObstacles})
	if !fresh {
		info.Links += uint32(len(m.Links) + len(m.MeshLinks) - linksBefore)
	}
	info.Uid, info.Version = update.Uid, update.Version
	m.Info, m.Digest = info, update.Digest
	return nil
}

func (m *MapData) refurnish(placed *v1.Furnishings) {
	placeByName(&m.Links, placed.GetLinks())
	placeByName(&m.MeshLinks, placed.GetMeshLinks())
	placeByName(&m.MeshObstacles, placed.GetMeshObstacles())
}

func placeByName[T interface{ GetName() string }](byName *map[string]T, items []T) {
	if *byName == nil {
		*byName = map[string]T{}
	}
	for _, item := range items {
		(*byName)[item.GetName()] = item
	}
}

func floorCount(layout *v1.Layout) int {
	if layout.GetFloors() > 1 {
		return int(layout.Floors)
	}
	return 1
}

func indexOf(layout *v1.Layout, c Cell) (int, bool) {
	width, height := int(layout.GetWidth()), int(layout.GetHeight())
	inside := c.X >= 0 && c.X < width && c.Y >= 0 && c.Y < height && c.Floor >= 0 && c.Floor < floorCount(layout)
	return (c.Floor*height+c.Y)*width + c.X, inside
}

func fits(patch *v1.Patch, layout *v1.Layout) bool {
	for _, id := range patch.Cells {
		if int(id) >= len(layout.GetLegend()) {
			return false
		}
	}
	rect := patch.Rect
	first := Cell{int(rect.GetX()), int(rect.GetY()), int(rect.GetFloor())}
	width, height := int(rect.GetWidth()), int(rect.GetHeight())
	_, begins := indexOf(layout, first)
	_, ends := indexOf(layout, Cell{first.X + width - 1, first.Y + height - 1, first.Floor})
	return begins && ends && width > 0 && len(patch.Cells) == width*height
}

func countBlocked(cells []byte, layout *v1.Layout) (count uint64) {
	for _, id := range cells {
		if layout.Legend[id].Blocked {
			count++
		}
	}
	return count
}

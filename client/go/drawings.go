package wayline

import v1 "wayline/v1"

// GridOfRows reads a map drawn in "." (open), "#" (blocked) and the symbols of the terrains.
func GridOfRows(rows []string, terrains ...*v1.Terrain) (MapParts, error) {
	return GridOfFloors([][]string{rows}, terrains...)
}

// GridOfFloors is GridOfRows, with the rows of each floor from 0.
func GridOfFloors(floors [][]string, terrains ...*v1.Terrain) (MapParts, error) {
	if len(floors) == 0 || len(floors[0]) == 0 {
		return MapParts{}, invalid("a map needs at least one row")
	}
	legend, ids := legendOf(terrains)
	width, height := len([]rune(floors[0][0])), len(floors[0])
	var cells []byte
	for floor, rows := range floors {
		if len(rows) != height {
			return MapParts{}, invalid("floor %d has %d rows, but floor 0 has %d", floor, len(rows), height)
		}
		for y, row := range rows {
			if length := len([]rune(row)); length != width {
				return MapParts{}, invalid("row %d of floor %d has %d cells, but the first has %d", y, floor, length, width)
			}
			for _, symbol := range row {
				id, known := ids[string(symbol)]
				if !known {
					return MapParts{}, invalid("row %d of floor %d has the symbol %q; give it a terrain", y, floor, symbol)
				}
				cells = append(cells, byte(id))
			}
		}
	}
	layout := &v1.Layout{Width: narrow(width), Height: narrow(height), Floors: narrow(len(floors)), Legend: legend}
	return MapParts{Layout: layout, Cells: cells}, nil
}

// MeshOfPolygons makes a mesh of convex polygons. Each has the terrain of its symbol, or "." if symbols is nil.
func MeshOfPolygons(polygons [][]Point, symbols []string, terrains ...*v1.Terrain) (MapParts, error) {
	if symbols == nil {
		symbols = each(polygons, func([]Point) string { return "." })
	} else if len(symbols) != len(polygons) {
		return MapParts{}, invalid("there are %d polygons, but %d symbols", len(polygons), len(symbols))
	}
	legend, ids := legendOf(terrains)
	mesh, numbers := new(v1.MeshChunk), map[Point]uint32{}
	for i, polygon := range polygons {
		id, known := ids[symbols[i]]
		if !known {
			return MapParts{}, invalid("polygon %d has the symbol %q; give it a terrain", i, symbols[i])
		}
		mesh.Terrains = append(mesh.Terrains, uint32(id))
		mesh.CornerCounts = append(mesh.CornerCounts, uint32(len(polygon)))
		for _, corner := range polygon {
			if _, seen := numbers[corner]; !seen {
				numbers[corner] = uint32(len(mesh.VerticesXyz) / 3)
				mesh.VerticesXyz = append(mesh.VerticesXyz, corner.X, corner.Y, corner.Z)
			}
			mesh.Corners = append(mesh.Corners, numbers[corner])
		}
	}
	return MapParts{Layout: &v1.Layout{Topology: v1.Topology_TOPOLOGY_MESH, Legend: legend}, Mesh: mesh}, nil
}

func legendOf(terrains []*v1.Terrain) (legend []*v1.Terrain, ids map[string]int) {
	ids = map[string]int{}
	for _, terrain := range append([]*v1.Terrain{{Symbol: ".", Cost: 1}, {Symbol: "#", Blocked: true}}, terrains...) {
		if id, known := ids[terrain.Symbol]; known {
			legend[id] = terrain
		} else {
			ids[terrain.Symbol], legend = len(legend), append(legend, terrain)
		}
	}
	return legend, ids
}

package wayline

import v1 "wayline/v1"

// Paint gives the rectangle a terrain: "#" blocks it and "." opens it.
func Paint(rect Rect, symbol string) *v1.Change {
	return &v1.Change{Kind: &v1.Change_Paint{Paint: &v1.Paint{Terrain: Symbol(symbol), Rects: []*v1.Rect{rect.Message()}}}}
}

// PlaceObstacle blocks the rectangles until the obstacle is removed or placed elsewhere.
func PlaceObstacle(name string, rects ...Rect) *v1.Change {
	obstacle := &v1.Obstacle{Name: name, Rects: each(rects, Rect.Message)}
	return &v1.Change{Kind: &v1.Change_PlaceObstacle{PlaceObstacle: obstacle}}
}

// PlaceHazard places an obstacle that gives its terrain only to passable cells, and so never opens a wall.
func PlaceHazard(name string, rect Rect, symbol string) *v1.Change {
	change := PlaceObstacle(name, rect)
	change.GetPlaceObstacle().Terrain, change.GetPlaceObstacle().Hazard = Symbol(symbol), true
	return change
}

// PlaceBox places an obstacle on a mesh, between two opposite corners.
func PlaceBox(name string, least, greatest Point) *v1.Change {
	shape := &v1.MeshObstacle_Box{Box: &v1.Box{Min: least.Message(), Max: greatest.Message()}}
	return &v1.Change{Kind: &v1.Change_PlaceMeshObstacle{PlaceMeshObstacle: &v1.MeshObstacle{Name: name, Shape: shape}}}
}

// PlaceCylinder places an upright obstacle on a mesh, with the centre of its foot at base.
func PlaceCylinder(name string, base Point, radius, height float64) *v1.Change {
	shape := &v1.MeshObstacle_Cylinder{Cylinder: &v1.Cylinder{Base: base.Message(), Radius: radius, Height: height}}
	return &v1.Change{Kind: &v1.Change_PlaceMeshObstacle{PlaceMeshObstacle: &v1.MeshObstacle{Name: name, Shape: shape}}}
}

// RemoveObstacle removes one of any shape, or a hazard.
func RemoveObstacle(name string) *v1.Change {
	return &v1.Change{Kind: &v1.Change_RemoveObstacle{RemoveObstacle: name}}
}

// PlaceLink places a one-way step that costs this much in all. A name in use moves that link.
func PlaceLink(name string, from, to Cell, cost float64) *v1.Change {
	link := &v1.Link{Name: name, From: from.Message(), To: to.Message(), Cost: cost}
	return &v1.Change{Kind: &v1.Change_PlaceLink{PlaceLink: link}}
}

// PlaceTwoWayLink is PlaceLink with a way back.
func PlaceTwoWayLink(name string, from, to Cell, cost float64) *v1.Change {
	change := PlaceLink(name, from, to, cost)
	change.GetPlaceLink().TwoWay = true
	return change
}

// PlaceMeshLink is PlaceLink on a mesh.
func PlaceMeshLink(name string, from, to Point, cost float64) *v1.Change {
	link := &v1.MeshLink{Name: name, From: from.Message(), To: to.Message(), Cost: cost}
	return &v1.Change{Kind: &v1.Change_PlaceMeshLink{PlaceMeshLink: link}}
}

// PlaceTwoWayMeshLink is PlaceMeshLink with a way back.
func PlaceTwoWayMeshLink(name string, from, to Point, cost float64) *v1.Change {
	change := PlaceMeshLink(name, from, to, cost)
	change.GetPlaceMeshLink().TwoWay = true
	return change
}

// RemoveLink removes one from a grid or a mesh.
func RemoveLink(name string) *v1.Change {
	return &v1.Change{Kind: &v1.Change_RemoveLink{RemoveLink: name}}
}

// Connection is for an edit's KeepConnected: it commits only if to can still be reached from from.
func Connection(from, to Cell) *v1.Connection {
	return &v1.Connection{From: from.Message(), To: to.Message()}
}

// MeshConnection is for an edit's KeepMeshConnected.
func MeshConnection(from, to Point) *v1.MeshConnection {
	return &v1.MeshConnection{From: from.Message(), To: to.Message()}
}

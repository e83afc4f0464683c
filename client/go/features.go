package wayline

import v1 "wayline/v1"

// GridFeatures are links, floors and hexes. The list will not grow, so no later release opts a
// program into more.
func GridFeatures() []v1.Feature {
	return []v1.Feature{v1.Feature_FEATURE_LINKS, v1.Feature_FEATURE_FLOORS, v1.Feature_FEATURE_HEXES}
}

// MeshFeatures are links and meshes. This list will not grow either.
func MeshFeatures() []v1.Feature {
	return []v1.Feature{v1.Feature_FEATURE_LINKS, v1.Feature_FEATURE_MESHES}
}

// FeaturesNeededBy gives what it takes to use all that the map has now.
func FeaturesNeededBy(info *v1.MapInfo) (features []v1.Feature) {
	need := func(feature v1.Feature, needed bool) {
		if needed {
			features = append(features, feature)
		}
	}
	layout := info.GetLayout()
	need(v1.Feature_FEATURE_LINKS, info.GetLinks() > 0)
	need(v1.Feature_FEATURE_FLOORS, layout.GetFloors() > 1)
	need(v1.Feature_FEATURE_HEXES, IsHex(layout.GetTopology()))
	need(v1.Feature_FEATURE_MESHES, layout.GetTopology() == v1.Topology_TOPOLOGY_MESH)
	return features
}

// FeaturesKnownTo gives what the server that described this map accepts. Release 1 refuses them all.
func FeaturesKnownTo(info *v1.MapInfo) []v1.Feature {
	if layout := info.GetLayout(); layout.GetFloors() == 0 && layout.GetTopology() != v1.Topology_TOPOLOGY_MESH {
		return nil
	}
	return append(GridFeatures(), v1.Feature_FEATURE_MESHES)
}

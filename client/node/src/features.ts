// What a client must opt into.

import { isHex } from "./hexes.js";
import { Feature } from "./wayline/v1/common_pb.js";
import { type MapInfo, Topology } from "./wayline/v1/maps_pb.js";

/** These will not grow, so no later release opts a program into more. */
export const GRID_FEATURES: readonly Feature[] = Object.freeze([Feature.LINKS, Feature.FLOORS, Feature.HEXES]);
export const MESH_FEATURES: readonly Feature[] = Object.freeze([Feature.LINKS, Feature.MESHES]);

/** What it takes to use all that the map has now. */
export function featuresNeededBy({ links, layout }: MapInfo): Feature[] {
  const { floors = 0, topology = Topology.SQUARE_GRID } = layout ?? {};
  return [
    ...(links > 0 ? [Feature.LINKS] : []),
    ...(floors > 1 ? [Feature.FLOORS] : []),
    ...(isHex(topology) ? [Feature.HEXES] : []),
    ...(topology === Topology.MESH ? [Feature.MESHES] : []),
  ];
}

/** What the server that described this map accepts. None for release 1, which refuses them all. */
export function featuresKnownTo({ layout }: MapInfo): Feature[] {
  return layout?.floors || layout?.topology === Topology.MESH ? [...GRID_FEATURES, Feature.MESHES] : [];
}

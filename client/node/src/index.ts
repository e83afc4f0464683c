// A client of the Wayline pathfinding service. Requests and results are the messages of the proto
// files, which document every field. Those not exported here are in "wayline/v1/seekers" and so on.

export * from "./cells.js";
export { Client } from "./client.js";
export { WaylineError } from "./errors.js";
export { GRID_FEATURES } from "./features.js";
export { type CompactField, FieldByte } from "./fields.js";
export { type Axial, hexDistance, hexNeighbours, isHex, toAxial, toOffset } from "./hexes.js";
export { type Options, optionsFromEnvironment } from "./options.js";
export * from "./requests.js";
export { Diagonal, Feature } from "./wayline/v1/common_pb.js";
export { type Layout, type Link, type MapInfo, Topology } from "./wayline/v1/maps_pb.js";
export { Direction } from "./wayline/v1/paths_pb.js";
export { Encoding, Outcome, type PathAnswer, Reason, type Result } from "./wayline/v1/queries_pb.js";

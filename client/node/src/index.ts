// A client of the Wayline pathfinding service. Requests and results are the messages of the proto
// files, which document every field. Those not exported here are in "wayline/v1/seekers" and so on.

export * from "./answers.js";
export * from "./cells.js";
export { Client } from "./client.js";
export * from "./drawings.js";
export * from "./edits.js";
export { WaylineError } from "./errors.js";
export * from "./features.js";
export { type CompactField, FieldByte, fieldIndex, fieldNext, stepOf } from "./fields.js";
export { type Axial, hexDistance, hexNeighbours, isHex, nearestHex, toAxial, toOffset } from "./hexes.js";
export { MapData, type PlacedMap } from "./map-data.js";
export { type Options, optionsFromEnvironment } from "./options.js";
export * from "./requests.js";
export type { Init } from "./shorthand.js";
export * from "./units.js";
export type { LiveMap, Watch } from "./watch.js";
export { Diagonal, Feature } from "./wayline/v1/common_pb.js";
export { type Layout, type Link, type MapInfo, Topology } from "./wayline/v1/maps_pb.js";
export { Direction } from "./wayline/v1/paths_pb.js";
export { Cause, Encoding, Outcome, type PathAnswer, Reason, type Result } from "./wayline/v1/queries_pb.js";
export { DiscState, PlanOutcome, UnitReason } from "./wayline/v1/units_pb.js";

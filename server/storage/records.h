#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/storage/change.h"
#include "server/storage/record_io.h"

// The record of an edit, and the parts of it that other records hold too. Each kind of map has its
// own records for its base and its checkpoint.

namespace wayline::server {

// For a record whose content is a list of changes, as an edit's is.
void WriteChanges(std::span<const Change> changes, RecordWriter& out);
std::vector<Change> ReadChanges(RecordReader& in);

std::string EncodeEdit(std::span<const Change> changes);
absl::StatusOr<std::vector<Change>> DecodeEdit(std::string_view record);

// Tells a retry from another edit under the same request id. The same in every release.
std::uint32_t Fingerprint(std::span<const Change> changes);

// The earliest format that can hold it.
StoreFormat FormatOf(const Obstacle& obstacle);
StoreFormat FormatOf(std::span<const Terrain> legend);

void WriteObstacle(const Obstacle& obstacle, RecordWriter& out);
Obstacle ReadObstacle(RecordReader& in);
void WriteLink(const PlacedLink& link, RecordWriter& out);
PlacedLink ReadLink(RecordReader& in);

// These need kMeshFormat.
void WritePoint(Point3 point, RecordWriter& out);
Point3 ReadPoint(RecordReader& in);

void WriteLegend(std::span<const Terrain> legend, RecordWriter& out);
std::vector<Terrain> ReadLegend(RecordReader& in);

}  // namespace wayline::server

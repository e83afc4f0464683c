// Numbers, requests and results as short text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/model/point.h"
#include "wayline/cells.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::viewer {

std::string FormatCount(std::uint64_t count);    // 1,234,567
std::string FormatShort(double number);          // 1.23M
std::string FormatDuration(double nanoseconds);  // 12.3 µs
std::string FormatBytes(std::uint64_t bytes);    // 1.5 KiB
std::string FormatCell(Cell cell);               // 3,4 or 3,4@1
std::string FormatPoint(Point point);            // 3.50,0.00,4.25 on a mesh
std::string FormatCost(double cost);             // 12.41

// Its name; without one, "ground", "wall" or its symbol in quotes.
std::string TerrainName(const v1::Terrain& terrain);
// "cost 3" or "blocked".
std::string TerrainCost(const v1::Terrain& terrain);
// "stairs: to floor 2", as seen from a floor that the link touches.
std::string LinkLabel(const v1::Link& link, int floor);
// With its ends, cost, kind and size limit.
std::string DescribeLink(const v1::Link& link);
std::string DescribeLink(const v1::MeshLink& link);
// A word of the protocol for people: "start blocked".
std::string InWords(std::string_view name);
// Of an intercept query: "at 3,4 after 2.5 s".
std::string DescribeMeeting(const v1::PathAnswer& path);
// A word or two: "found", "unreachable", "partial", "deadline", "clear".
std::string DescribeOutcome(const v1::Result& result);
// The field of a query or a result that holds its kind, such as "sight". Null if it has none.
const google::protobuf::FieldDescriptor* KindField(const google::protobuf::Message& message);
// The method that answered a path query, or the kind of any other.
std::string DescribeMethod(const v1::QueryRecord& record);
// Why a result is not a found path, as a sentence. Empty if it is one.
std::string ExplainOutcome(const v1::Result& result);

}  // namespace wayline::viewer

#include "server/rpc/field_writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "server/rpc/convert.h"

namespace wayline::server {
namespace {

using FieldResponse = v1::GetFlowFieldResponse;

constexpr int kFieldCellsPerResponse = 1 << 17;
constexpr int kFieldLinksPerResponse = 1 << 12;

// A packed list of doubles or of small enum values is just their bytes, so none is copied twice.
static_assert(std::endian::native == std::endian::little);

// Appends the tag and length of a field of `size` bytes, and room for those. Returns where they go.
std::size_t AppendFieldRoom(int number, std::size_t size, std::string& bytes) {
  using google::protobuf::io::CodedOutputStream;
  constexpr std::uint32_t kLengthDelimited = 2;
  std::array<std::uint8_t, 10> head;
  std::uint8_t* end =
      CodedOutputStream::WriteTagToArray(number << 3 | kLengthDelimited, head.data());
  bytes.append(head.data(), CodedOutputStream::WriteVarint32ToArray(size, end));
  bytes.resize(bytes.size() + size);
  return bytes.size() - size;
}

// The least rectangle that, laid on each floor, holds every position with a way. Empty if none has.
Rect ReachedOnAnyFloor(const FlowField& field, const Floors& floors) {
  Cell least = {std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
  Cell most = {-1, -1};
  field.ForEachWithAWay([&](Cell position) {
    const Cell cell = floors.ToPlace(position).cell;
    least = {std::min(least.x, cell.x), std::min(least.y, cell.y)};
    most = {std::max(most.x, cell.x), std::max(most.y, cell.y)};
  });
  return most.x < 0 ? Rect{} : Rect{least.x, least.y, most.x - least.x + 1, most.y - least.y + 1};
}

std::vector<std::string> LinkResponses(std::span<const Hop> hops, const Floors& floors) {
  std::vector<std::string> responses;
  FieldResponse response;
  for (const Hop& hop : hops) {
    v1::FieldLink& link = *response.add_links();
    PlaceToProto(floors.ToPlace(hop.from), *link.mutable_from());
    PlaceToProto(floors.ToPlace(hop.to), *link.mutable_to());
    link.set_name(hop.link->name);
    if (response.links_size() < kFieldLinksPerResponse && &hop != &hops.back()) continue;
    responses.push_back(response.SerializeAsString());
    response.Clear();
  }
  return responses;
}

}  // namespace

FieldWriter::FieldWriter(const v1::GetFlowFieldRequest& request, Reply& reply)
    : form_(request.form()), field_(std::move(std::get<FlowField>(reply.answer))) {
  const Floors& floors = reply.snapshot->content->floors();
  const v1::Rect& window = request.window();
  Rect sent = request.has_window() ? Rect{window.x(), window.y(), window.width(), window.height()}
                                   : floors.Area(0);
  if (request.crop()) sent = ReachedOnAnyFloor(field_, floors);
  for (int floor = 0; floor < floors.count() && sent.width > 0; ++floor) {
    if (request.has_window() && floor != window.floor()) continue;
    parts_.push_back(floors.RectOnSheet({sent.x, sent.y, sent.width, sent.height, floor}));
  }
  head_.set_map_uid(reply.snapshot->uid);
  head_.set_map_version(reply.snapshot->version);
  head_.set_x(sent.x);
  head_.set_y(sent.y);
  head_.set_width(sent.width);
  head_.set_height(sent.height);
  head_.set_compute_ns(reply.compute_time.count());
  link_responses_ = LinkResponses(field_.links, floors);
  charge_.Resize(field_.bytes());
}

std::string FieldWriter::Serialise(Rect rows) const {
  const bool lists = form_ == v1::FIELD_FORM_UNSPECIFIED;
  const bool floats = form_ == v1::FIELD_FORM_BYTES_AND_FLOATS;
  const std::size_t cells = static_cast<std::size_t>(rows.width) * rows.height;
  const std::size_t cost_bytes = cells * (lists ? sizeof(double) : floats ? sizeof(float) : 0);
  std::string bytes = head_.SerializeAsString();
  bytes.reserve(bytes.size() + cost_bytes + cells + 32);
  std::size_t next_cost = 0;
  if (cost_bytes > 0) {
    next_cost = AppendFieldRoom(
        lists ? FieldResponse::kCostsFieldNumber : FieldResponse::kCostFloatsFieldNumber,
        cost_bytes, bytes);
  }
  const std::size_t first_move = AppendFieldRoom(
      lists ? FieldResponse::kDirectionsFieldNumber : FieldResponse::kDirectionBytesFieldNumber,
      cells, bytes);
  char* next_move = &bytes[first_move];
  const auto append_costs = [&]<typename Number>(std::span<const Number> costs) {
    std::memcpy(&bytes[next_cost], costs.data(), costs.size_bytes());
    next_cost += costs.size_bytes();
  };
  const auto append = [&](std::span<const double> costs, std::span<const std::uint8_t> moves) {
    if (lists) append_costs(costs);
    if (floats) {
      std::array<float, kTileSide> narrowed;
      std::ranges::copy(costs, narrowed.begin());
      append_costs(std::span<const float>(narrowed.data(), costs.size()));
    }
    std::memcpy(next_move, moves.data(), moves.size());
    for (const char* end = next_move + moves.size(); next_move != end; ++next_move) {
      // The enum Direction has only the steps.
      if (lists && static_cast<std::uint8_t>(*next_move) >= FlowField::kByLink) *next_move = 0;
    }
  };
  for (int y = rows.y; y < rows.y + rows.height; ++y)
    field_.ReadRow({rows.x, y}, rows.width, append);
  return bytes;
}

bool FieldWriter::WriteAll(absl::FunctionRef<bool(std::string)> write) const {
  if (parts_.empty()) return write(head_.SerializeAsString());
  for (const Rect& part : parts_) {
    const int rows = kFieldCellsPerResponse / part.width;
    for (int row = 0; row < part.height; row += rows) {
      const Rect chunk = {part.x, part.y + row, part.width, std::min(rows, part.height - row)};
      if (!write(Serialise(chunk))) return false;
    }
  }
  return std::ranges::all_of(link_responses_, write);
}

}  // namespace wayline::server

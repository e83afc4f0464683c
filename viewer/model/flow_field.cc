#include "viewer/model/flow_field.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace wayline::viewer {
namespace {

absl::StatusOr<FlowField> FetchField(const Client& client, const v1::GetFlowFieldRequest& request) {
  if (!request.has_window()) {
    const auto response = client.GetFlowField(request);
    if (!response.ok()) return response.status();
    return FlowField::From(*response);
  }
  auto field = client.GetCompactField(request);
  if (!field.ok()) return field.status();
  return FlowField(*std::move(field));
}

}  // namespace

FlowField::FlowField(CompactField field) : field_(std::move(field)), image_(field_.area) {
  double least = QueryForm::kBlocked;
  for (const double cost : field_.costs) {
    least = std::min(least, cost);
    if (std::isfinite(cost)) max_cost_ = std::max(max_cost_, cost);
  }
  min_cost_ = std::min(least, max_cost_);
  std::array<Rgba, 256> shades{};
  for (std::size_t i = 0; i < shades.size(); ++i) shades[i] = WithAlpha(HeatColor(i / 255.0), 0.5);
  const double shades_per_cost = max_cost_ > min_cost_ ? 255 / (max_cost_ - min_cost_) : 0;
  const Rect area = field_.area;
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      const Cell cell{x, y, area.floor};
      if (const auto cost = CostAt(cell)) {
        image_.Set(cell, shades[static_cast<std::uint8_t>((*cost - min_cost_) * shades_per_cost)]);
      }
    }
  }
}

absl::StatusOr<FlowField> FlowField::From(const v1::GetFlowFieldResponse& response) {
  const std::int64_t cells = std::int64_t{response.width()} * response.height();
  if (response.costs_size() != cells || response.directions_size() != cells) {
    return absl::InternalError("the server's flow field does not cover the map");
  }
  return FlowField({.area = {0, 0, response.width(), response.height()},
                    .directions = {response.directions().begin(), response.directions().end()},
                    .costs = {response.costs().begin(), response.costs().end()}});
}

std::optional<double> FlowField::CostAt(Cell cell) const {
  const std::optional<std::size_t> index = field_.IndexOf(cell);
  if (!index || !std::isfinite(field_.costs[*index])) return std::nullopt;
  return field_.costs[*index];
}

Cell FlowField::StepAt(Cell cell) const {
  const std::optional<std::size_t> index = field_.IndexOf(cell);
  if (!index || field_.directions[*index] >= CompactField::kByLink) return {};
  return StepOf(static_cast<v1::Direction>(field_.directions[*index]));
}

Rect FieldWindow(Rect view, const v1::Layout& layout) {
  constexpr int kBlock = 64;
  const Cell first{view.x / kBlock * kBlock, view.y / kBlock * kBlock, view.floor};
  const Cell last{(view.x + view.width - 1) | (kBlock - 1),
                  (view.y + view.height - 1) | (kBlock - 1)};
  return Intersection(RectBetween(first, last), {0, 0, layout.width(), layout.height()});
}

void FlowFieldModel::Update(const QueryForm& form, const v1::MapInfo& map) {
  // A field is fetched anew whenever a goal moves.
  constexpr std::int64_t kMaxCells = std::int64_t{4096} * 4096;
  if (auto field = job_.Take()) {
    status_ = field->status();
    field_.reset();
    if (field->ok()) field_ = **std::move(field);
  }
  if (!form.show_flow_field || form.goals.empty()) {
    job_ = {};
    asked_.clear();
    field_.reset();
    status_ = absl::OkStatus();
    return;
  }
  const bool windows = !FeaturesKnownTo(map).empty();
  const Rect area = windows ? FieldWindow(view_, map.layout())
                            : Rect{0, 0, map.layout().width(), map.layout().height()};
  if (std::int64_t{area.width} * area.height > kMaxCells) {
    asked_.clear();
    field_.reset();
    status_ = absl::OutOfRangeError(fmt::format(
        "the viewer shows flow fields of up to 4,096 × 4,096 cells{}", windows ? "; zoom in" : ""));
    return;
  }
  if (job_.running() || !connection_.connected() || IsEmpty(view_)) return;
  v1::GetFlowFieldRequest request = form.ToFlowFieldRequest(map);
  if (windows) {
    SetRect(request.mutable_window(), area);
    request.set_form(v1::FIELD_FORM_BYTES_AND_FLOATS);
  }
  std::string question =
      fmt::format("{} {} {}", connection_.epoch(), map.uid(), request.SerializeAsString());
  if (question == asked_) return;
  asked_ = std::move(question);
  job_.Start(connection_.background(),
             [client = connection_.client(), request] { return FetchField(client, request); });
}

}  // namespace wayline::viewer

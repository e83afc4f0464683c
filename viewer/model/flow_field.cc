#include "viewer/model/flow_field.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::viewer {

absl::StatusOr<FlowField> FlowField::From(v1::GetFlowFieldResponse response) {
  const std::int64_t cells = std::int64_t{response.width()} * response.height();
  if (response.costs_size() != cells || response.directions_size() != cells) {
    return absl::InternalError("the server's flow field does not cover the map");
  }
  FlowField field;
  field.response_ = std::move(response);
  for (const double cost : field.response_.costs()) {
    if (std::isfinite(cost)) field.max_cost_ = std::max(field.max_cost_, cost);
  }
  std::array<Rgba, 256> shades{};
  for (std::size_t i = 0; i < shades.size(); ++i) shades[i] = WithAlpha(HeatColor(i / 255.0), 0.5);
  const double shades_per_cost = field.max_cost_ > 0 ? 255 / field.max_cost_ : 0;
  field.image_ = CellImage({0, 0, field.response_.width(), field.response_.height()});
  for (int y = 0; y < field.response_.height(); ++y) {
    for (int x = 0; x < field.response_.width(); ++x) {
      if (const auto cost = field.CostAt({x, y})) {
        field.image_.Set({x, y}, shades[static_cast<std::uint8_t>(*cost * shades_per_cost)]);
      }
    }
  }
  return field;
}

std::optional<double> FlowField::CostAt(Cell cell) const {
  if (cell.x < 0 || cell.y < 0 || cell.x >= response_.width() || cell.y >= response_.height()) {
    return std::nullopt;
  }
  const double cost = response_.costs(cell.y * response_.width() + cell.x);
  return std::isfinite(cost) ? std::optional(cost) : std::nullopt;
}

Cell FlowField::StepAt(Cell cell) const {
  return CostAt(cell) ? StepOf(response_.directions(cell.y * response_.width() + cell.x)) : Cell{};
}

void FlowFieldModel::Update(const QueryForm& form, const v1::MapInfo& map) {
  // A field takes 12 bytes a cell, and is fetched anew whenever a goal moves.
  constexpr std::int64_t kMaxCells = 4096 * 4096;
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
  if (std::int64_t{map.layout().width()} * map.layout().height() > kMaxCells) {
    field_.reset();
    status_ = absl::OutOfRangeError("the viewer shows flow fields of up to 4,096 × 4,096 cells");
    return;
  }
  if (job_.running() || !connection_.connected()) return;
  const v1::GetFlowFieldRequest request = form.ToFlowFieldRequest(map);
  std::string question =
      fmt::format("{} {} {}", connection_.epoch(), map.uid(), request.SerializeAsString());
  if (question == asked_) return;
  asked_ = std::move(question);
  job_.Start(connection_.background(),
             [client = connection_.client(), request]() -> absl::StatusOr<FlowField> {
               auto response = client.GetFlowField(request);
               if (!response.ok()) return response.status();
               return FlowField::From(*std::move(response));
             });
}

}  // namespace wayline::viewer

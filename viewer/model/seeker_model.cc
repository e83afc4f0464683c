#include "viewer/model/seeker_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::viewer {

HeatMap HeatMap::From(const v1::CellValues& values) {
  HeatMap heat{.cells = std::min(values.values_size(), values.xy_size() / 2)};
  if (heat.cells == 0) return heat;
  const auto [least, most] = std::minmax_element(values.values().begin(), values.values().end());
  heat.least = *least;
  heat.most = *most;
  const float span = heat.most - heat.least;
  for (int i = 0; i < heat.cells; ++i) {
    const Cell cell = CellOfList(values.xy(), values.floors(), i);
    if (!heat.images.contains(cell.floor)) {
      heat.images[cell.floor] = CellImage(BoundingBox(values.xy(), values.floors(), cell.floor));
    }
    heat.images[cell.floor].Set(cell,
                                HeatColor(span > 0 ? (values.values(i) - heat.least) / span : 0.5));
  }
  return heat;
}

SeekerView SeekerView::From(v1::GetSeekerResponse state) {
  HeatMap pheromones = HeatMap::From(state.pheromones());
  HeatMap crossings = HeatMap::From(state.crossings());
  return {std::move(state), std::move(pheromones), std::move(crossings)};
}

Rect SeekerView::Bounds() const {
  Rect box = BoundingBox(state.trail_xy(), state.trail_floors(),
                         state.trail_floors().empty() ? 0 : state.trail_floors(0));
  for (const HeatMap* heat : {&pheromones, &crossings}) {
    for (const auto& [floor, image] : heat->images) box = BoundingBox(box, image.bounds());
  }
  const auto add = [&](const v1::Vector2& position, int floor) {
    constexpr double kFar = 1e6;  // Steering without a map can be anywhere.
    if (!(std::abs(position.x()) < kFar && std::abs(position.y()) < kFar)) return;
    box = BoundingBox(
        box, {static_cast<int>(position.x()), static_cast<int>(position.y()), 1, 1, floor});
  };
  for (const v1::Particle& particle : state.particles()) add(particle.position(), particle.floor());
  for (const v1::VirtualObstacle& obstacle : state.virtual_obstacles())
    add(obstacle.position(), obstacle.floor());
  return box;
}

void SeekerModel::Update(bool wanted) {
  const double now = connection_.now();
  if (auto seekers = list_job_.Take()) {
    listed_ = true;
    list_status_ = seekers->status();
    if (seekers->ok()) seekers_ = **std::move(seekers);
    next_list_ = now + 1 + seekers_.size() / 5'000.0;  // A long list is fetched less often.
  }
  if (wanted && connection_.connected() && !list_job_.running() && now >= next_list_) {
    list_job_.Start(connection_.background(), [client = connection_.client(), map = scope()] {
      return client.ListSeekers(map);
    });
  }
  UpdateChosen(wanted);
}

void SeekerModel::UpdateChosen(bool wanted) {
  constexpr double kPeriodSeconds = 0.2;
  if (auto view = view_job_.Take()) {
    view_status_ = view->status();
    if (view->ok()) view_ = **std::move(view);
    next_view_ = connection_.now() + kPeriodSeconds;
  }
  if (!wanted || !connection_.connected() || chosen_.empty() || view_job_.running() ||
      connection_.now() < next_view_) {
    return;
  }
  view_job_.Start(
      connection_.background(),
      [client = connection_.client(), map = scope(), id = chosen_]() -> absl::StatusOr<SeekerView> {
        auto state = client.GetSeeker(map, id);
        if (!state.ok()) return state.status();
        return SeekerView::From(*std::move(state));
      });
}

void SeekerModel::SetMapless(bool mapless) {
  if (mapless == mapless_) return;
  mapless_ = mapless;
  list_job_ = {};
  next_list_ = 0;
  listed_ = false;
  seekers_.clear();
  Choose("");
}

void SeekerModel::Choose(std::string id) {
  chosen_ = std::move(id);
  view_job_ = {};
  next_view_ = 0;
  view_.reset();
  view_status_ = absl::OkStatus();
}

}  // namespace wayline::viewer

#include "viewer/model/session.h"

#include <algorithm>
#include <utility>

namespace wayline::viewer {

Session::Session(Background& background, Client client, const std::string& map)
    : connection_(background, std::move(client)),
      map_(std::make_unique<OpenMap>(connection_, map)) {}

void Session::Update(double now, Interests interests) {
  connection_.Update(now);
  if (map_->live.name().empty()) OpenFirstMap();
  map_->live.Update();
  map_->editor.Update();
  if (const MapCopy* copy = map_->editor.working_copy(); copy != nullptr) {
    if (interests.query) map_->query.Update(copy->info());
    if (interests.army) map_->army.Update(map_->query.form, copy->info());
    if (interests.units) map_->units.Update(map_->query.form, *copy);
  }
  map_->watch.Update(interests.traffic, map_->live.copy());
  map_->seekers.Update(interests.seekers);
  map_->study.Update(interests.study);
  arcade_.Update(interests.arcade);
}

void Session::OpenFirstMap() {
  for (const v1::MapInfo& info : connection_.maps()) {
    // An ephemeral map may be this viewer's own arena, or about to go.
    if (info.has_damage() || info.lifetime().ephemeral()) continue;
    auto next = std::make_unique<OpenMap>(connection_, info.name());
    next->query.form = map_->query.form;
    next->watch.filter = map_->watch.filter;
    next->seekers.Choose(map_->seekers.chosen());
    map_ = std::move(next);
    return;
  }
}

void Session::Open(const std::string& map) {
  if (map == map_->live.name()) return;
  auto next = std::make_unique<OpenMap>(connection_, map);
  // A comparison is worth repeating on the next map, if that takes the same algorithms.
  const auto is_mesh = [&](const std::string& name) {
    const auto info = std::ranges::find(connection_.maps(), name, &v1::MapInfo::name);
    return info != connection_.maps().end() && IsMesh(info->layout());
  };
  if (is_mesh(map) == is_mesh(map_->live.name())) {
    next->query.form.contenders = map_->query.form.contenders;
  }
  next->study.settings = map_->study.settings;
  map_ = std::move(next);
}

}  // namespace wayline::viewer

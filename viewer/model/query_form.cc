#include "viewer/model/query_form.h"

#include "wayline/hexes.h"
#include "wayline/requests.h"

namespace wayline::viewer {
namespace {

v1::Profile ProfileOf(const QueryForm& form, const v1::Layout& layout) {
  v1::Profile profile;
  if (!IsHex(layout.topology())) profile.set_diagonal(form.diagonal);
  for (const std::string& kind : form.without_link_kinds) profile.add_without_link_kinds(kind);
  profile.set_size_cells(form.unit_size);
  // By the legend, since a replaced map may have lost a symbol that the form still holds.
  for (const v1::Terrain& terrain : layout.legend()) {
    const auto cost = form.costs.find(terrain.symbol());
    if (cost == form.costs.end()) continue;
    if (cost->second == QueryForm::kBlocked) {
      BlockTerrain(profile, terrain.symbol());
    } else {
      OverrideCost(profile, terrain.symbol(), cost->second);
    }
  }
  return profile;
}

}  // namespace

v1::Group QueryForm::ToGroup(const v1::MapInfo& map, const Contender& contender) const {
  v1::Group group;
  group.set_map(map.name());
  group.set_min_version(map.version());
  group.set_read_only(true);
  *group.mutable_profile() = ProfileOf(*this, map.layout());
  group.set_algorithm(contender.algorithm);
  group.mutable_params()->insert(contender.params.begin(), contender.params.end());
  group.mutable_options()->set_partial(partial);
  group.mutable_options()->set_smooth(smooth);
  group.mutable_options()->set_max_expansions(max_expansions);
  v1::PathQuery& query = *AddPathToNearest(group, start.value_or(Cell{}), goals).mutable_path();
  query.set_range_cells(range);
  query.set_seed(seed);
  return group;
}

v1::GetFlowFieldRequest QueryForm::ToFlowFieldRequest(const v1::MapInfo& map) const {
  v1::GetFlowFieldRequest request;
  request.set_map(map.name());
  request.set_min_version(map.version());
  *request.mutable_profile() = ProfileOf(*this, map.layout());
  for (const Cell goal : goals) SetCell(request.add_goals(), goal);
  return request;
}

}  // namespace wayline::viewer

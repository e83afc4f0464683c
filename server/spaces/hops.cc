#include "server/spaces/hops.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <tuple>

namespace wayline::server {
namespace {

std::set<std::string_view> KindsRuledOut(const Profile& profile) {
  return {profile.without_link_kinds.begin(), profile.without_link_kinds.end()};
}

}  // namespace

Hops::Hops(const Links& links, const Profile& profile) : links_(links) {
  const std::set<std::string_view> ruled_out = KindsRuledOut(profile);
  links.ForEach([&](const LinkPtr& link) {
    const bool too_large = link->max_size != 0 && profile.size > link->max_size;
    if (too_large || link->from == link->to || ruled_out.contains(link->kind)) return;
    leaving_.hops.push_back({link->from, link->to, link->cost, link.get()});
    if (link->two_way) leaving_.hops.push_back({link->to, link->from, link->cost, link.get()});
  });
  entering_.hops = leaving_.hops;
  leaving_.Sort(&Hop::from, &Hop::to);
  entering_.Sort(&Hop::to, &Hop::from);
}

std::string Hops::KeyOf(const Profile& profile) {
  std::string key = fmt::format("l{}", profile.size);
  for (const std::string_view kind : KindsRuledOut(profile)) {
    key += fmt::format("-{}:{}", kind.size(), kind);
  }
  return key + ';';
}

void Hops::ByEnd::Sort(Cell Hop::*end, Cell Hop::*other_end) {
  // Stable, so that the first name wins among equals.
  std::ranges::stable_sort(hops, {}, [&](const Hop& hop) {
    return std::tuple(PackedCell(hop.*end), PackedCell(hop.*other_end), hop.cost);
  });
  ranges.reserve(hops.size());
  for (std::uint32_t i = 0; i < hops.size(); ++i) {
    ++ranges.try_emplace(PackedCell(hops[i].*end), Range{i, 0}).first->second.count;
  }
}

std::size_t Hops::ByEnd::bytes() const {
  return hops.capacity() * sizeof(Hop) + ranges.capacity() * (sizeof(*ranges.begin()) + 1);
}

}  // namespace wayline::server

#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/algorithms/explain/explain.h"

namespace wayline::server {

// They point into the snapshot.
using Names = std::vector<std::string_view>;

// Other conditions for a path query.
struct WhatIf {
  Profile profile;
  bool avoids_cells = true;
  Names removed;  // Obstacles.
  Names allowed;  // Links that the unit may take whatever its profile says.
  Names two_way;  // One-way links that also lead back.

  bool changes_links() const { return !allowed.empty() || !two_way.empty(); }
};

// Asks one path query, on one kind of map, again and again under other conditions. After a failure
// no way opens, and status() says why.
class Trials {
 public:
  virtual ~Trials() = default;

  const absl::Status& status() const { return status_; }

  // The query's own conditions.
  virtual WhatIf AsAsked() const = 0;
  virtual bool HasDiagonals() const = 0;
  virtual bool Opens(const WhatIf& what_if) = 0;
  // The obstacles that such a unit cannot cross. Removing these never closes a way, as removing a
  // bridge would.
  virtual Names Blocking(const Profile& profile) = 0;
  // Guesses at a few of the obstacles that `what_if` removes which would be enough.
  virtual std::vector<Names> Guesses(const WhatIf& /*what_if*/) { return {}; }
  // Whether an end that is blocked is in truth not on the map at all.
  virtual bool HasAnEndOffTheMap() { return false; }
  // The links that `select` chooses.
  virtual Names LinksWhere(absl::FunctionRef<bool(bool ruled_out, bool two_way)> select) const = 0;
  // Every place that the unit can reach, as it is asked.
  virtual void AddRegion(ExplainAnswer& answer) = 0;

 protected:
  // Whether all is still well.
  bool Note(const absl::Status& status) {
    status_.Update(status);
    return status_.ok();
  }

 private:
  absl::Status status_;
};

// The whole answer for a query that gave `reason`.
absl::StatusOr<ExplainAnswer> ExplainBy(Trials& trials, Reason reason, bool omit_region,
                                        SearchContext& context);

// The rest is for the links of either kind of map.

template <typename AnyLink>
bool IsRuledOut(const AnyLink& link, const Profile& profile) {
  return !profile.takes_links || (link.max_size != 0 && profile.size > link.max_size) ||
         std::ranges::count(profile.without_link_kinds, link.kind) > 0;
}

template <typename AnyLink>
Names NamesOfLinks(const NamedSet<AnyLink>& links, const Profile& profile,
                   absl::FunctionRef<bool(bool ruled_out, bool two_way)> select) {
  Names names;
  links.ForEach([&](const auto& link) {
    if (select(IsRuledOut(*link, profile), link->two_way)) names.push_back(link->name);
  });
  return names;
}

// Just the links that the unit may take under `what_if`, for a profile of TakingEveryLink.
template <typename AnyLink>
NamedSet<AnyLink> LinksUnder(const WhatIf& what_if, const NamedSet<AnyLink>& links) {
  typename NamedSet<AnyLink>::Editor editor(links);
  links.ForEach([&](const auto& link) {
    if (IsRuledOut(*link, what_if.profile)) editor.Remove(link->name);
  });
  for (const std::string_view name : what_if.allowed) {
    AnyLink link = *links.Find(name);
    link.max_size = 0;
    editor.Put(std::move(link));
  }
  for (const std::string_view name : what_if.two_way) {
    AnyLink link = *links.Find(name);
    link.two_way = true;
    editor.Put(std::move(link));
  }
  return std::move(editor).Finish();
}

inline Profile TakingEveryLink(Profile profile) {
  profile.takes_links = true;
  profile.without_link_kinds.clear();
  return profile;
}

}  // namespace wayline::server

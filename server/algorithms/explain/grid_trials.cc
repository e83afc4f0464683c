#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "server/algorithms/explain/trials.h"
#include "server/spaces/costs/extra_costs.h"

namespace wayline::server {
namespace {

// Whether a unit on the path, or stepping past a corner there, could touch the rectangle.
bool IsBeside(std::span<const Cell> path, const Rect& rect, int size) {
  const Rect around = {rect.x - size, rect.y - size, rect.width + 2 * size, rect.height + 2 * size};
  return std::ranges::any_of(path, [&](Cell cell) { return around.Contains(cell); });
}

class GridTrials : public Trials {
 public:
  GridTrials(const MapView& view, const PathQuery& query, Avoid avoid, int snap_radius,
             const GridObstacles& obstacles, SearchContext& context)
      : view_(view),
        query_(query),
        avoid_(avoid),
        plan_(Plan::Create("", {}, {.encoding = Encoding::kCells, .snap_radius = snap_radius})
                  .value()),
        obstacles_(obstacles),
        context_(context) {}

  WhatIf AsAsked() const override { return {view_.profile(), !avoid_.empty()}; }
  bool HasDiagonals() const override { return !view_.lattice().hex(); }

  bool Opens(const WhatIf& what_if) override {
    const std::optional<MapView> view = ViewUnder(what_if);
    if (!view) return false;
    if (query_.range > 0 || plan_.options.snap_radius > 0 || what_if.avoids_cells) {
      return Search(*view, what_if);
    }
    return view->open().TestAnywhere(query_.start) &&
           std::ranges::any_of(query_.goals, [&](Cell goal) {
             return view->open().TestAnywhere(goal) && view->Reaches(query_.start, goal);
           });
  }

  Names Blocking(const Profile& profile) override {
    Names blocking;
    const std::optional<MapView> view = ViewUnder({profile});
    for (const GridObstacles::Entry& obstacle : obstacles_.all) {
      if (view && std::isinf(view->CostOf(obstacle.terrain))) blocking.push_back(obstacle.name);
    }
    return blocking;
  }

  // Those along a way that pays one toll for each obstacle. A toll is spread over the cells that it
  // takes to pass the obstacle, which may be across it, as a wall, or along it, as a tunnel.
  std::vector<Names> Guesses(const WhatIf& what_if) override {
    const absl::flat_hash_set<std::string_view> removed(what_if.removed.begin(),
                                                        what_if.removed.end());
    std::vector<GridObstacles::Entry> suspects = obstacles_.all;
    std::erase_if(suspects, [&](const auto& obstacle) { return !removed.contains(obstacle.name); });
    const std::optional<MapView> cleared = ViewUnder(what_if);
    if (!cleared) return {};
    return {OnTolledWay(*cleared, what_if, suspects, /*lengthwise=*/false),
            OnTolledWay(*cleared, what_if, suspects, /*lengthwise=*/true)};
  }

  Names LinksWhere(absl::FunctionRef<bool(bool, bool)> select) const override {
    return NamesOfLinks(content()->links(), view_.profile(), select);
  }

  void AddRegion(ExplainAnswer& answer) override {
    answer.region = RegionOfStart(view_, query_, avoid_, plan_.options.snap_radius, context_);
  }

 private:
  const ContentPtr& content() const { return view_.snapshot()->content; }

  std::optional<MapView> ViewUnder(const WhatIf& what_if) {
    // A trial holds a view before and after its changes, of up to two bytes for each cell.
    const std::int64_t cells = view_.floors().cells();
    const std::int64_t work = cells / 64 + obstacles_.all.size() + content()->links().size();
    if (!(std::exchange(reserved_, true) || context_.budget.Reserve(4 * cells)) ||
        !context_.budget.Work(work)) {
      Note(context_.budget.interruption());
    }
    if (!status().ok()) return std::nullopt;
    absl::StatusOr<ContentPtr> changed =
        what_if.removed.empty() ? content() : obstacles_.without(what_if.removed);
    if (!Note(changed.status())) return std::nullopt;
    if (what_if.changes_links()) {
      changed = (*changed)->WithLinks(LinksUnder(what_if, content()->links()));
    }
    absl::StatusOr<MapView> view = MapView::Create(
        std::make_shared<MapSnapshot>(MapSnapshot{.content = *std::move(changed)}),
        what_if.changes_links() ? TakingEveryLink(what_if.profile) : what_if.profile);
    if (!Note(view.status())) return std::nullopt;
    return *std::move(view);
  }

  Names OnTolledWay(const MapView& cleared, const WhatIf& what_if,
                    std::span<const GridObstacles::Entry> suspects, bool lengthwise) {
    std::vector<ExtraCost> tolls;
    for (const GridObstacles::Entry& obstacle : suspects) {
      for (const FloorRect& rect : obstacle.rects) {
        const auto [thickness, length] = std::minmax(rect.width, rect.height);
        tolls.push_back({kMaxCost / (lengthwise ? length : thickness), {rect}});
      }
    }
    // If they cover more than extra costs may, the way is just the shortest.
    if (!Search(cleared.WithExtraCosts(tolls).value_or(cleared), what_if)) return {};
    const auto is_on_the_way = [&](const FloorRect& rect) {
      return context_.budget.Work(1 + std::ssize(way_.path) / 64) &&
             IsBeside(way_.path, view_.floors().RectOnSheet(rect), what_if.profile.size);
    };
    Names names;
    for (const GridObstacles::Entry& obstacle : suspects) {
      if (std::ranges::any_of(obstacle.rects, is_on_the_way)) names.push_back(obstacle.name);
    }
    return names;
  }

  // Leaves the way in `way_`.
  bool Search(const MapView& view, const WhatIf& what_if) {
    const Avoid avoid = what_if.avoids_cells ? avoid_ : Avoid();
    return Note(FindPath(view, plan_, query_, avoid, context_, way_)) &&
           way_.outcome == Outcome::kFound;
  }

  const MapView& view_;
  const PathQuery& query_;
  const Avoid avoid_;
  const Plan plan_;
  const GridObstacles& obstacles_;
  SearchContext& context_;
  SearchResult way_;
  bool reserved_ = false;
};

}  // namespace

absl::StatusOr<ExplainAnswer> Explain(const MapView& view, const Plan& plan,
                                      const Why<PathQuery>& query, Avoid avoid,
                                      const GridObstacles& obstacles, SearchContext& context) {
  // Asking why teaches a seeker or a colony nothing.
  context.seeker = nullptr;
  context.colony.to_mark = nullptr;
  SearchResult path;
  if (absl::Status status = FindPath(view, plan, query.path, avoid, context, path); !status.ok()) {
    return status;
  }
  GridTrials trials(view, query.path, avoid, plan.options.snap_radius, obstacles, context);
  return ExplainBy(trials, path.reason, query.omit_region, context);
}

}  // namespace wayline::server

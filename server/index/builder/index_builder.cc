#include "server/index/index_builder.h"

#include <algorithm>
#include <utility>

#include "server/index/builder/demand.h"
#include "server/index/builder/index_family.h"
#include "server/index/builder/index_status.h"
#include "server/index/builder/job_runner.h"
#include "server/index/indexes.h"
#include "server/spaces/mesh/mesh_view.h"

namespace wayline::server {
namespace {

// Forks are many, and one that shares its template's index has little to gain from a whole one of
// its own. So it must be this many times as busy.
constexpr std::size_t kBusierForOwnIndex = 100;

// So that 5,000 polygons have the budget of 512² cells.
constexpr std::int64_t kCellsForEachPolygon = 53;

std::int64_t CellsOf(const MapSnapshot& snapshot) {
  if (snapshot.mesh) return snapshot.mesh->walkable().polygon_limit() * kCellsForEachPolygon;
  return std::int64_t{snapshot.content->cells().width()} * snapshot.content->cells().height();
}

BuildJob JobFor(const MapSnapshot& snapshot, std::string key, Profile profile, Lane last_lane) {
  return {.map = snapshot.name,
          .fork = snapshot.fork,
          .content = WeakContent(AnyContent::Of(snapshot)),
          .key = std::move(key),
          .profile = std::move(profile),
          .cells = CellsOf(snapshot),
          .last_lane = last_lane};
}

}  // namespace

class IndexBuilder::Impl {
 public:
  Impl(const Options& options, std::span<const Accelerator> accelerators)
      : options_(options),
        untried_(accelerators),
        demand_(options.settle_time),
        runner_(options_, untried_, demand_) {}

  bool enabled() const { return options_.max_bytes_per_map != std::size_t{0}; }

  void Prepare(const SnapshotPtr& snapshot) {
    if (snapshot->fork) return;
    runner_.queue().Cancel(snapshot->name);
    demand_.NoteNewMap(*snapshot);
    // Derived here, so that the map's first query finds it done.
    if (snapshot->mesh) {
      MeshView::Create(snapshot, DefaultIndexProfile()).IgnoreError();
    } else {
      MapView::Create(snapshot, {}).IgnoreError();
    }
    runner_.Schedule(JobFor(*snapshot, kDefaultIndexKey, DefaultIndexProfile(), Lane::kQuiet));
  }

  void NoteEdit(const MapSnapshot& snapshot) {
    const Lane outdated = demand_.NoteEdit(snapshot) ? Lane::kGround : Lane::kQuiet;
    runner_.queue().NoteEdit(snapshot.name, AnyContent::Of(snapshot), outdated);
    if (!snapshot.fork)
      runner_.Schedule(JobFor(snapshot, kDefaultIndexKey, DefaultIndexProfile(), Lane::kQuiet));
  }

  void Forget(const std::string& map) {
    runner_.queue().Cancel(map);
    demand_.Forget(map);
  }

  IndexesPtr Use(const MapView& view, std::size_t queries) {
    const MapSnapshot& snapshot = *view.snapshot();
    const std::string key = IndexKey(view);
    IndexesPtr indexes = IndexFamily::FindOrFollow(view, snapshot.fork, key, untried_);
    const Indexes& known = indexes ? *indexes : untried_;
    const auto count = demand_.NoteQueries(snapshot, key, queries, known.Best() != nullptr);
    if (count && !std::ranges::all_of(known.tiers, &Tier::settled)) {
      Reward(view, key, known, *count);
    }
    return indexes;
  }

  IndexesPtr Use(const MeshView& view, std::size_t queries) {
    const MapSnapshot& snapshot = *view.snapshot();
    const std::string key = IndexKey(view);
    IndexesPtr indexes = snapshot.mesh->derived().Find<Indexes>(key);
    const Indexes& known = indexes ? *indexes : untried_for_mesh_;
    const auto count = demand_.NoteQueries(snapshot, key, queries, known.Best() != nullptr);
    if (count && count->Passed(busy_queries()) &&
        !std::ranges::all_of(known.tiers, &Tier::settled)) {
      runner_.Schedule(JobFor(snapshot, key, view.profile(), Lane::kQuiet));
    }
    return indexes;
  }

  IndexStatus StatusOf(const MapSnapshot& snapshot) {
    if (!enabled()) return {.note = "indexes are turned off"};
    const AnyContent content = AnyContent::Of(snapshot);
    // In this order, since a job publishes before it ends.
    const bool building = runner_.queue().Has(content, kDefaultIndexKey);
    const IndexesPtr indexes = content.derived().Find<Indexes>(kDefaultIndexKey);
    const Indexes& untried = content.mesh ? untried_for_mesh_ : untried_;
    IndexStatus status = DescribeTiers(indexes ? *indexes : untried, building);
    if (!indexes && !building && content.family().Find<Indexes>(kDefaultIndexKey)) {
      status.note = "the first query will update an earlier version's";
    }
    return status;
  }

  void WaitUntilIdle() { runner_.queue().WaitUntilIdle(); }

 private:
  std::size_t busy_queries() const { return std::max<std::size_t>(options_.busy_queries, 1); }

  // Asks for the work that the latest queries have earned, if any.
  void Reward(const MapView& view, const std::string& key, const Indexes& indexes,
              Demand::Count count) {
    const MapSnapshot& snapshot = *view.snapshot();
    const auto ask = [&](Lane last_lane, bool any_tier_will_do = false) {
      BuildJob job = JobFor(snapshot, key, IndexedProfile(view), last_lane);
      job.any_tier_will_do = any_tier_will_do;
      runner_.Schedule(std::move(job));
    };
    const auto any_is = [&](Tier::State state) {
      return std::ranges::find(indexes.tiers, state, &Tier::state) != indexes.tiers.end();
    };
    const std::size_t busy = busy_queries();
    const bool shares = snapshot.fork && indexes.Best() != nullptr;
    if (count.Passed(shares ? busy * kBusierForOwnIndex : busy)) return ask(Lane::kQuiet);
    // The first index serves the whole family, so all of its queries count toward that one.
    if (indexes.Best() == nullptr && !(snapshot.fork && any_is(Tier::State::kUnbuilt)) &&
        IndexFamily::Of(AnyContent::Of(snapshot))
            ->CountQueries(key, count.after - count.before, busy)) {
      return ask(Lane::kQuiet, /*any_tier_will_do=*/true);
    }
    // A repair makes a fork share less, which many forks can afford only while memory is plentiful.
    const bool repair_pays =
        !snapshot.fork ||
        (count.after >= busy && DerivedCache::TotalBytes() < DerivedCache::TotalCap() / 4);
    if (any_is(Tier::State::kBehind) || (any_is(Tier::State::kRough) && repair_pays)) {
      ask(Lane::kUpkeep);
    }
  }

  const Options options_;
  const Indexes untried_;
  const Indexes untried_for_mesh_{MeshAccelerators()};
  Demand demand_;
  JobRunner runner_;  // Last, since its threads use the rest.
};

IndexBuilder::IndexBuilder(const Options& options) : IndexBuilder(options, Accelerators()) {}

IndexBuilder::IndexBuilder(const Options& options, std::span<const Accelerator> accelerators)
    : impl_(std::make_unique<Impl>(options, accelerators)) {}

IndexBuilder::~IndexBuilder() = default;

void IndexBuilder::Prepare(const SnapshotPtr& snapshot) {
  if (impl_->enabled()) impl_->Prepare(snapshot);
}

void IndexBuilder::NoteEdit(const SnapshotPtr& snapshot) {
  if (impl_->enabled()) impl_->NoteEdit(*snapshot);
}

void IndexBuilder::Forget(const std::string& map) { impl_->Forget(map); }

IndexesPtr IndexBuilder::Use(const MapView& view, std::size_t queries) {
  return impl_->enabled() ? impl_->Use(view, queries) : nullptr;
}

IndexesPtr IndexBuilder::Use(const MeshView& view, std::size_t queries) {
  return impl_->enabled() ? impl_->Use(view, queries) : nullptr;
}

void IndexBuilder::WaitUntilIdle() { impl_->WaitUntilIdle(); }

IndexStatus IndexBuilder::StatusOf(const SnapshotPtr& snapshot) const {
  return impl_->StatusOf(*snapshot);
}

}  // namespace wayline::server

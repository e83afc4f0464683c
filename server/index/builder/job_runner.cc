#include "server/index/builder/job_runner.h"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "server/index/builder/budgets.h"
#include "server/index/builder/index_family.h"
#include "server/spaces/mesh/mesh_view.h"

namespace wayline::server {
namespace {

// How many times one piece of work is carried on to a version that has overtaken it.
constexpr int kMaxCatchUps = 3;

template <typename View>
View ViewFor(const BuildJob& job, const AnyContent& content) {
  const MapSnapshot snapshot = {.content = content.grid, .mesh = content.mesh};
  return View::Create(std::make_shared<const MapSnapshot>(snapshot), job.profile).value();
}

// What was over budget once probably is again, so it waits for a quiet map.
Lane LaneToBuild(const Accelerator& accelerator, bool gave_up) {
  if (gave_up || accelerator.follows == Follows::kNothing) return Lane::kQuiet;
  return accelerator.follows == Follows::kEdits ? Lane::kFollowing : Lane::kGround;
}

}  // namespace

JobRunner::JobRunner(const IndexBuilder::Options& options, const Indexes& untried, Demand& demand)
    : options_(options),
      untried_(untried),
      demand_(demand),
      queue_([this](const BuildJob& job, const std::atomic<bool>& cancelled) {
        try {
          Run(job, cancelled);
        } catch (const std::bad_alloc&) {
          // The tiers stay as they are, and more queries will ask again.
        }
      }) {}

void JobRunner::Schedule(BuildJob job) {
  job.due = demand_.DueTime(job.map, job.lane);
  queue_.Push(std::move(job));
}

Indexes JobRunner::TiersOf(const BuildJob& job, const MapView& view) const {
  const IndexesPtr stored = IndexFamily::FindOrFollow(view, job.fork, job.key, untried_);
  return stored ? *stored : untried_;
}

void JobRunner::Run(const BuildJob& job, const std::atomic<bool>& cancelled) {
  const AnyContent content = job.content.Lock();
  if (content.grid) RunOnGrid(job, content, cancelled);
  if (content.mesh) RunOnMesh(job, content, cancelled);
}

// No tier of a mesh follows edits, so all are built in the quiet lane.
void JobRunner::RunOnMesh(const BuildJob& job, const AnyContent& content,
                          const std::atomic<bool>& cancelled) {
  if (job.lane != Lane::kQuiet) return PassOn(job, content, Lane::kQuiet, 0);
  const MeshView view = ViewFor<MeshView>(job, content);
  const auto family = IndexFamily::Of(content);
  const IndexesPtr stored = content.derived().Find<Indexes>(job.key);
  Indexes indexes = stored ? *stored : Indexes(MeshAccelerators());
  for (std::size_t i = 0; i < indexes.tiers.size(); ++i) {
    if (indexes.tiers[i].settled()) continue;
    BuildBudget budget = BudgetFor(options_, *indexes.tiers[i].accelerator, job.cells,
                                   family->BytesBeside(job.key, i), cancelled);
    indexes.BuildForMesh(i, view, budget);
    demand_.NoteWork(job.map, job.lane, budget.CpuTimeUsed());
    if (cancelled) return;
    family->Publish(content, job.fork, job.key, indexes);
  }
}

void JobRunner::RunOnGrid(const BuildJob& job, const AnyContent& content,
                          const std::atomic<bool>& cancelled) {
  const MapView view = ViewFor<MapView>(job, content);
  const auto family = IndexFamily::Of(content);
  Indexes indexes = TiersOf(job, view);
  const auto publish = [&](std::optional<std::size_t> fresher = {}) {
    indexes = *family->Publish(content, job.fork, job.key, indexes, fresher);
  };

  for (std::size_t i = job.first_tier; i < indexes.tiers.size() && !cancelled; ++i) {
    const Accelerator& accelerator = *indexes.tiers[i].accelerator;
    const auto work = [&](auto step) {
      BuildBudget budget =
          BudgetFor(options_, accelerator, job.cells, family->BytesBeside(job.key, i), cancelled);
      (indexes.*step)(i, view, budget);
      demand_.NoteWork(job.map, job.lane, budget.CpuTimeUsed());
      if (cancelled) return;
      const Tier done = indexes.tiers[i];
      publish(done.index && !done.can_follow() ? indexes.LendLabelsToGround(view) : std::nullopt);
      if (done.can_follow()) CatchUp(job, content, i, done.index, budget);
    };
    if (indexes.tiers[i].wants_upkeep()) work(&Indexes::Repair);
    if (indexes.tiers[i].settled() || cancelled) continue;
    if (!indexes.Admit(i, view)) {
      publish();
      continue;
    }
    const Lane lane = LaneToBuild(accelerator, family->GaveUp(job.key, i));
    if (lane > job.last_lane || (job.any_tier_will_do && indexes.Best() != nullptr)) continue;
    if (lane > job.lane) return PassOn(job, content, lane, i);
    work(&Indexes::Build);
  }
}

void JobRunner::PassOn(BuildJob job, const AnyContent& content, Lane lane, std::size_t tier) {
  const std::string map = job.map;
  job.lane = lane;
  job.first_tier = tier;
  Schedule(std::move(job));
  // An edit or a removal that came while this ran found no such job to move on or cancel.
  const AnyContent latest = demand_.LatestContent(map);
  if (!latest) return queue_.Cancel(map);
  if (latest != content) queue_.NoteEdit(map, latest, Lane::kQuiet);
}

// Carries work that edits have overtaken on to the map's latest version. Without this, a map that
// is edited more often than it can be repaired would never gain from a repair.
void JobRunner::CatchUp(const BuildJob& job, AnyContent content, std::size_t tier, IndexPtr index,
                        BuildBudget& budget) {
  for (int round = 0; index && round < kMaxCatchUps; ++round) {
    const AnyContent latest = demand_.LatestContent(job.map);
    if (!latest || latest == content || &latest.family() != &content.family()) return;
    content = latest;
    const MapView view = ViewFor<MapView>(job, content);
    Indexes indexes = TiersOf(job, view);
    if (indexes.tiers[tier].state == Tier::State::kReady) return;
    indexes.Follow(tier, view, index);
    if (indexes.tiers[tier].state == Tier::State::kBehind) indexes.Repair(tier, view, budget);
    IndexFamily::Of(content)->Publish(content, job.fork, job.key, indexes, tier);
    index = indexes.tiers[tier].index;
  }
}

}  // namespace wayline::server

#include "server/agents/squads/ticks/atlas.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "server/algorithms/pipeline/find_path.h"

namespace wayline::server::squads {
namespace {

// In positions filled.
constexpr std::int64_t kRefillingPerTick = 16'384;
// On a sheet no larger than this, a table is filled all round its goal.
constexpr std::int64_t kSmallSheet = 4096;
// A table reaches at least this far to each side of a route.
constexpr int kRouteMargin = 1;
// The same, where units that will not move stand on the route.
constexpr int kDetourMargin = 16;
// Tables that no unit uses are kept while they are few, and all tables together are small.
constexpr std::size_t kMostSpares = 64;
constexpr std::size_t kRoomForSpares = std::size_t{16} << 20;
// A pen of more positions is found only by flooding from the goal.
constexpr std::size_t kLargestPen = 4096;

struct FillingScratch {
  void Trim() { queue.Trim(); }
  std::size_t bytes() const { return queue.bytes(); }

  BucketQueue queue;
};

const Plan& RoutePlan() {
  static const auto* const kPlan =
      new Plan(Plan::Create("auto", {}, {.encoding = Encoding::kCells}).value());
  return *kPlan;
}

}  // namespace

Atlas::Reader::Reader(Atlas& atlas, UnitKinds kinds, std::uint64_t held_digest,
                      SearchContext& context, Effort& effort)
    : atlas_(atlas),
      kinds_(kinds),
      context_(context),
      effort_(effort),
      queue_(context.workspace.Get<FillingScratch>().queue),
      tariffs_(kinds.size()) {
  const MapSnapshot& snapshot = *kinds[0]->snapshot();
  const World world = {snapshot.version, snapshot.digest, held_digest};
  bool changed = std::exchange(atlas.world_, world) != world;
  for (const MapView* view : kinds) {
    // Extra costs come anew with each tick.
    const bool extra = view->extra_costs() != nullptr;
    changed |= extra;
    tables_.push_back(&atlas.by_kind_[view->CostKey() + (extra ? '+' : '-')]);
  }
  ++atlas.tick_;
  if (changed) atlas.changed_ = atlas.tick_;
}

void Atlas::Reader::Ask(Mover& mover, int kind) {
  Tables& tables = *tables_[kind];
  auto found = tables.find(mover.goal);
  if (found == tables.end()) {
    found = tables.emplace(mover.goal, Entry{{*kinds_[kind], mover.goal}}).first;
    effort_.Reserve(found->second.table.bytes());
  }
  Entry& entry = found->second;
  GoalTable& table = entry.table;
  std::optional<Tariff>& tariff = tariffs_[kind];
  if (!tariff) tariff.emplace(*mover.ground);
  table.Bind(*tariff);
  entry.used = atlas_.tick_;
  if (IsStale(entry) && (table.From(mover.start) == kFar || !table.LeadsOn(mover.start))) {
    table.Clear();
    entry.filled = atlas_.tick_;
  }
  requests_.push_back({&mover, &entry, {table, *tariff, mover.start}});
}

void Atlas::Reader::Deliver() {
  RefillStalest();
  constexpr std::size_t kLookAhead = 6;
  for (std::size_t i = 0; i < requests_.size(); ++i) {
    const Request& later = requests_[std::min(i + kLookAhead, requests_.size() - 1)];
    later.entry->table.Prefetch(later.mover->start);
    requests_[i].outlook.Refresh();
  }
  for (auto& [mover, entry, outlook] : requests_) {
    if (!effort_.Spend()) return;
    if (outlook.From(mover->start) == kFar) {
      Cover(*mover, entry->table);
      outlook.Refresh();
    }
    if (outlook.From(mover->start) != kFar) mover->distances = &outlook;
  }
}

// Clears them, for Deliver to fill.
void Atlas::Reader::RefillStalest() {
  atlas_.credit_ = std::min(atlas_.credit_ + kRefillingPerTick, kRefillingPerTick);
  std::vector<Entry*> stale;
  for (const Request& request : requests_) {
    if (IsStale(*request.entry)) stale.push_back(request.entry);
  }
  std::ranges::stable_sort(stale, {}, &Entry::filled);
  for (Entry* entry : stale) {
    if (atlas_.credit_ <= 0) break;
    if (!IsStale(*entry)) continue;
    atlas_.credit_ -= entry->table.positions();
    entry->table.Clear();
    entry->filled = atlas_.tick_;
  }
}

// Tries ever dearer ways to make the mover's distance known.
void Atlas::Reader::Cover(const Mover& mover, GoalTable& table) {
  const Cell start = mover.start;
  const MapView& view = mover.ground->view();
  const auto done = [&] { return table.From(start) != kFar || effort_.stopped(); };
  if (done() || table.IsCutOff(start)) return;
  if (std::int64_t{view.width()} * view.height() <= kSmallSheet) return table.Flood(start, tools());

  // It may just have been pushed off the edge.
  if (!table.empty() && table.LeadsOn(start)) table.TakeIn({&start, 1}, kRouteMargin, tools());
  if (done()) return;

  SearchResult route;
  SeekerMemory* const seeker = std::exchange(context_.seeker, nullptr);
  const Indexes* const indexes = context_.indexes;
  if (&view != kinds_[0]) context_.indexes = nullptr;
  const absl::Status status =
      FindPath(view, RoutePlan(), {start, {mover.goal}}, {}, context_, route);
  context_.seeker = seeker;
  context_.indexes = indexes;
  if (status.ok()) table.TakeIn(route.path, kRouteMargin, tools());
  if (done()) return;

  // The route knows nothing of units that will not move.
  if (IsPennedIn(mover)) return table.NoteCutOff(start);
  if (status.ok()) table.TakeIn(route.path, kDetourMargin, tools());
  if (!done()) table.Flood(start, tools());
}

bool Atlas::Reader::IsPennedIn(const Mover& mover) {
  std::vector<Cell> found = {mover.start};
  absl::flat_hash_set<Cell> seen = {mover.start};
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == mover.goal || i == kLargestPen || !effort_.Spend(4)) return false;
    mover.ground->ForEachMoveFrom(found[i], [&](Cell to, int, const Hop*) {
      if (seen.insert(to).second) found.push_back(to);
    });
  }
  return true;
}

void Atlas::Reader::Close() {
  std::size_t bytes = 0;
  struct Spare {
    std::uint64_t used;
    Tables* tables;
    const Entry* entry;
  };
  std::vector<Spare> spares;
  for (auto& [kind, tables] : atlas_.by_kind_) {
    for (const auto& [goal, entry] : tables) {
      bytes += entry.table.bytes();
      if (entry.used != atlas_.tick_) spares.push_back({entry.used, &tables, &entry});
    }
  }
  std::ranges::sort(spares, {}, &Spare::used);
  std::size_t count = spares.size();
  for (const auto& [used, tables, entry] : spares) {
    if (bytes <= kRoomForSpares && count <= kMostSpares) break;
    bytes -= entry->table.bytes();
    --count;
    tables->erase(entry->table.goal());
  }
  std::erase_if(atlas_.by_kind_, [](const auto& kind) { return kind.second.empty(); });
  atlas_.bytes_ = bytes;
}

}  // namespace wayline::server::squads

#include "server/index/builder/demand.h"

#include <algorithm>

namespace wayline::server {
namespace {

constexpr std::chrono::microseconds kSavedByQuery{10};  // Roughly, and at the least.
constexpr int kTimePerForgivenDebt = 100;
constexpr int kWaitPerDebt = 4;
constexpr int kSlowestRhythm = 8;  // In settle times. Between rarer edits a build has time to pay.
// Leaves the quick update to the query that usually follows an edit, and gathers bursts of edits.
constexpr std::chrono::milliseconds kUpkeepDelay{5};

// It grows more slowly once it is long, so that one dear build does not bar the next for a minute.
BuildClock::duration WaitFor(BuildClock::duration debt) {
  return std::min<BuildClock::duration>(
      {kWaitPerDebt * debt, std::chrono::seconds(5) + debt / 2, std::chrono::minutes(1)});
}

}  // namespace

void Demand::History::Pay(BuildClock::duration amount) {
  for (const Lane lane : {Lane::kFollowing, Lane::kGround, Lane::kQuiet}) {
    BuildClock::duration& debt = accounts[static_cast<int>(lane)].debt;
    debt -= std::min(debt, amount);
  }
}

void Demand::NoteNewMap(const MapSnapshot& snapshot) {
  const std::lock_guard lock(mutex_);
  histories_.erase(snapshot.name);
  Advance(snapshot);
}

bool Demand::NoteEdit(const MapSnapshot& snapshot) {
  const std::lock_guard lock(mutex_);
  const bool new_ground =
      histories_[snapshot.name].ground != WeakContent(AnyContent::Of(snapshot).ground());
  History& history = Advance(snapshot);
  const BuildClock::time_point now = BuildClock::now();
  const BuildClock::duration gap = now - history.edited.value_or(now);
  history.Pay(gap / kTimePerForgivenDebt);
  history.rhythm = gap < kSlowestRhythm * settle_time_ ? std::max(gap, history.rhythm * 3 / 4)
                                                       : BuildClock::duration();
  history.edited = now;
  if (new_ground) history.ground_edited = now;
  return new_ground;
}

void Demand::Forget(const std::string& map) {
  const std::lock_guard lock(mutex_);
  histories_.erase(map);
}

std::optional<Demand::Count> Demand::NoteQueries(const MapSnapshot& snapshot,
                                                 const std::string& key, std::size_t queries,
                                                 bool indexed) {
  const std::lock_guard lock(mutex_);
  const auto found = histories_.find(snapshot.name);
  const bool known = found != histories_.end() && found->second.uid == snapshot.uid &&
                     found->second.version >= snapshot.version;
  History& history = known ? found->second : Advance(snapshot);
  if (indexed) history.Pay(kSavedByQuery * queries);
  if (history.version > snapshot.version) return std::nullopt;
  if (history.queries.size() >= kMaxProfilesTracked) history.queries.clear();
  std::size_t& count = history.queries[key];
  count += queries;
  return Count{count - queries, count};
}

void Demand::NoteWork(const std::string& map, Lane lane, BuildClock::duration cpu_time) {
  const std::lock_guard lock(mutex_);
  const auto found = histories_.find(map);
  if (found == histories_.end() || !found->second.edited) return;
  Account& account = found->second.accounts[static_cast<int>(lane)];
  // Upkeep always pays, so it only rests in proportion to its last turn.
  account.debt = lane == Lane::kUpkeep ? cpu_time : account.debt + cpu_time;
  account.last_worked = BuildClock::now();
}

BuildClock::time_point Demand::DueTime(const std::string& map, Lane lane) const {
  const std::lock_guard lock(mutex_);
  const auto found = histories_.find(map);
  if (found == histories_.end()) return {};
  const History& history = found->second;
  if (!history.edited) return {};
  const Account& account = history.accounts[static_cast<int>(lane)];
  if (lane == Lane::kQuiet) {
    // A map that is edited in a rhythm is quiet only once it has missed a beat.
    return *history.edited + std::max(settle_time_, 2 * history.rhythm) + WaitFor(account.debt);
  }
  if (lane == Lane::kGround) {
    return std::max(history.ground_edited + settle_time_, account.last_worked) +
           WaitFor(account.debt);
  }
  return std::max(*history.edited + kUpkeepDelay, account.last_worked + WaitFor(account.debt));
}

AnyContent Demand::LatestContent(const std::string& map) const {
  const std::lock_guard lock(mutex_);
  const auto found = histories_.find(map);
  return found == histories_.end() ? AnyContent() : found->second.content.Lock();
}

Demand::History& Demand::Advance(const MapSnapshot& snapshot) {
  // A query that was in flight when its map went leaves a history behind.
  if (histories_.size() >= sweep_at_) {
    std::erase_if(histories_, [&](const auto& entry) {
      return entry.second.content.expired() && entry.first != snapshot.name;
    });
    sweep_at_ = 2 * histories_.size() + 64;
  }
  History& history = histories_[snapshot.name];
  const AnyContent content = AnyContent::Of(snapshot);
  history.content = WeakContent(content);
  history.ground = WeakContent(content.ground());
  history.uid = snapshot.uid;
  history.version = snapshot.version;
  history.queries.clear();
  return history;
}

}  // namespace wayline::server

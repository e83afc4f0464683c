#include "server/index/index_builder.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>

#include "server/index/indexes.h"

namespace wayline::server {
namespace {

using Clock = std::chrono::steady_clock;
using WeakContent = std::weak_ptr<const MapContent>;

constexpr int kBuilderNiceness = 10;
// A map owes the CPU time of its rebuilds, and the more it owes the longer it must go unedited
// before the next. It pays with the time that its index saves, roughly these for each query, and
// with a small share of the time that passes.
constexpr std::chrono::microseconds kSavedByLabels{10};
constexpr std::chrono::microseconds kSavedByLandmarks{1000};
constexpr int kTimePerForgivenDebt = 100;
constexpr int kWaitPerDebt = 4;
constexpr std::chrono::seconds kLongestWait{60};
// Of one content. It bounds the bookkeeping when every request brings costs of its own.
constexpr std::size_t kMaxProfilesTracked = 256;
// Fixed, so that the state can be read without deriving a view.
constexpr const char* kDefaultIndexKey = "index";

bool HasDefaultProfile(const MapView& view) {
  if (view.unit_size() != 1 || view.diagonal() != Diagonal::kStrict) return false;
  const Legend& legend = view.snapshot()->content->legend();
  for (int id = 0; id < legend.size(); ++id) {
    const double cost = view.CostOf(id);
    if (legend[id].blocked ? std::isfinite(cost) : cost != legend[id].cost) return false;
  }
  return true;
}

std::string IndexKey(const MapView& view) {
  if (HasDefaultProfile(view)) return kDefaultIndexKey;
  return IsPlainGround(view) ? "index of steps " + view.movement_key()
                             : "index of costs " + view.CostKey();
}

Profile ProfileOf(const MapView& view) {
  Profile profile = {.diagonal = view.diagonal(), .size = view.unit_size()};
  const std::uint32_t terrains = view.snapshot()->content->legend().size();
  for (std::uint32_t id = 0; id < terrains; ++id) {
    const double cost = view.CostOf(id);
    profile.costs.push_back({id, std::isfinite(cost) ? std::optional(cost) : std::nullopt});
  }
  return profile;
}

bool IsSame(const WeakContent& a, const ContentPtr& b) {
  return !a.owner_before(b) && !b.owner_before(a);
}

}  // namespace

class IndexBuilder::Impl {
 public:
  explicit Impl(const Options& options) : options_(options) {
    if (enabled()) thread_ = std::thread([this] { Serve(); });
  }

  ~Impl() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      for (Job& job : jobs_) job.cancelled = true;
    }
    wake_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

  bool enabled() const { return options_.max_bytes_per_map > 0; }

  void Prepare(const SnapshotPtr& snapshot) {
    if (snapshot->fork) return;
    // Derived here because a query would otherwise wait for the low-priority thread to do it.
    MapView::Create(snapshot, {}).IgnoreError();
    const std::lock_guard lock(mutex_);
    Supersede(*snapshot) = {.content = snapshot->content};
    Request(*snapshot, kDefaultIndexKey, {});
  }

  void NoteEdit(const SnapshotPtr& snapshot) {
    const std::lock_guard lock(mutex_);
    History& history = Supersede(*snapshot);
    const Clock::time_point now = Clock::now();
    history.Pay((now - history.edited.value_or(now)) / kTimePerForgivenDebt);
    history.edited = now;
    if (!snapshot->fork) Request(*snapshot, kDefaultIndexKey, {});
  }

  std::shared_ptr<const Indexes> Use(const MapView& view, std::size_t queries) {
    const MapSnapshot& snapshot = *view.snapshot();
    const std::string key = IndexKey(view);
    auto indexes = snapshot.content->derived().Find<Indexes>(key);
    const std::lock_guard lock(mutex_);
    if (indexes && indexes->complete) {
      if (const auto history = histories_.find(snapshot.name); history != histories_.end()) {
        history->second.Pay((indexes->labels ? kSavedByLabels : kSavedByLandmarks) * queries);
      }
      return indexes;
    }
    Demand& demand = DemandFor(snapshot.content, key);
    if (!(indexes && demand.finished) && (demand.queries += queries) >= options_.busy_queries) {
      demand.queries = 0;
      if (!IsOutdated(snapshot)) Request(snapshot, key, ProfileOf(view));
    }
    return indexes;
  }

  IndexStatus StatusOf(const SnapshotPtr& snapshot) {
    using State = IndexStatus::State;
    const std::lock_guard lock(mutex_);
    const auto indexes = snapshot->content->derived().Find<Indexes>(kDefaultIndexKey);
    const std::size_t bytes = indexes ? indexes->bytes() : 0;
    if (indexes && indexes->complete) return {State::kReady, bytes};
    if (HasJob(snapshot->content, kDefaultIndexKey)) return {State::kBuilding, bytes};
    const bool gave_up = indexes && DemandFor(snapshot->content, kDefaultIndexKey).finished;
    return {gave_up ? State::kOverBudget : State::kNone, bytes};
  }

  void WaitUntilIdle() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return jobs_.empty(); });
  }

 private:
  // A build that is waiting or running. While it waits it does not keep the map alive.
  struct Job {
    std::string map;
    WeakContent content;
    std::string key;
    Profile profile;
    std::int64_t cells = 0;
    bool running = false;
    std::atomic<bool> cancelled = false;
  };

  // Of one named map.
  struct History {
    void Pay(Clock::duration amount) { debt -= std::min(debt, amount); }

    WeakContent content;  // The latest.
    std::uint64_t uid = 0;
    std::uint64_t version = 0;
    std::optional<Clock::time_point> edited;
    Clock::duration debt = {};
  };

  // For one profile on one content, which unedited forks share.
  struct Demand {
    std::size_t queries = 0;
    bool finished = false;  // The last build went as far as its budget allowed.
    std::weak_ptr<const Indexes> built;
  };
  using Demands = std::unordered_map<std::string, Demand>;

  // The rest, but for Serve and Build, need `mutex_` held.

  // Cancels the builds for the map's earlier versions.
  History& Supersede(const MapSnapshot& snapshot) {
    ForgetDeadMaps();
    for (Job& job : jobs_) {
      if (job.map == snapshot.name && !IsSame(job.content, snapshot.content)) job.cancelled = true;
    }
    jobs_.remove_if([](const Job& job) { return job.cancelled && !job.running; });
    idle_.notify_all();
    History& history = histories_[snapshot.name];
    history.content = snapshot.content;
    history.uid = snapshot.uid;
    history.version = snapshot.version;
    return history;
  }

  bool IsOutdated(const MapSnapshot& snapshot) const {
    const auto history = histories_.find(snapshot.name);
    return history != histories_.end() && history->second.uid == snapshot.uid &&
           history->second.version > snapshot.version;
  }

  bool HasJob(const ContentPtr& content, const std::string& key) const {
    return std::ranges::any_of(jobs_, [&](const Job& job) {
      return !job.cancelled && IsSame(job.content, content) && job.key == key;
    });
  }

  void Request(const MapSnapshot& snapshot, const std::string& key, Profile profile) {
    const ContentPtr& content = snapshot.content;
    if (HasJob(content, key)) return;
    const auto indexes = content->derived().Find<Indexes>(key);
    if (indexes && (indexes->complete || DemandFor(content, key).finished)) return;
    Job& job = jobs_.emplace_back();
    job.map = snapshot.name;
    job.content = content;
    job.key = key;
    job.profile = std::move(profile);
    job.cells = std::int64_t{content->cells().width()} * content->cells().height();
    if (DueTime(job) < asleep_until_) wake_.notify_one();
  }

  Demand& DemandFor(const ContentPtr& content, const std::string& key) {
    ForgetDeadMaps();
    Demands& demands = demands_[content];
    if (demands.size() >= kMaxProfilesTracked && !demands.contains(key)) {
      std::erase_if(demands, [](const auto& entry) { return entry.second.built.expired(); });
    }
    return demands[key];
  }

  void ForgetDeadMaps() {
    if (demands_.size() + histories_.size() < forget_at_) return;
    std::erase_if(demands_, [](const auto& entry) { return entry.first.expired(); });
    std::erase_if(histories_, [](const auto& entry) { return entry.second.content.expired(); });
    forget_at_ = 2 * (demands_.size() + histories_.size()) + 64;
  }

  Clock::time_point DueTime(const Job& job) const {
    const auto found = histories_.find(job.map);
    if (found == histories_.end() || !found->second.edited) return {};
    const History& history = found->second;
    return *history.edited + options_.settle_time +
           std::min<Clock::duration>(kWaitPerDebt * history.debt, kLongestWait);
  }

  // What the content's other profiles leave of its cap.
  std::size_t BytesLeft(const ContentPtr& content, const std::string& own_key) {
    std::size_t left = options_.max_bytes_per_map;
    for (const auto& [key, demand] : demands_[content]) {
      const auto built = demand.built.lock();
      if (built && key != own_key) left -= std::min(left, built->bytes());
    }
    return left;
  }

  void Serve() {
    pthread_setname_np(pthread_self(), "index");
    setpriority(PRIO_PROCESS, gettid(), std::max(kBuilderNiceness, getpriority(PRIO_PROCESS, 0)));
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      // Of the jobs that are due, the smallest map's goes first.
      const Clock::time_point now = Clock::now();
      const auto job = std::ranges::min_element(jobs_, {}, [&](const Job& candidate) {
        return std::pair(std::max(DueTime(candidate), now), candidate.cells);
      });
      if (job == jobs_.end() || DueTime(*job) > now) {
        asleep_until_ = job == jobs_.end() ? now + std::chrono::hours(24) : DueTime(*job);
        wake_.wait_until(lock, Clock::time_point(asleep_until_));
        continue;
      }
      job->running = true;
      lock.unlock();
      Build(*job);
      lock.lock();
      jobs_.erase(job);
      idle_.notify_all();
    }
  }

  void Build(const Job& job) {
    const ContentPtr content = job.content.lock();
    if (!content) return;
    const auto publish = [&](const std::shared_ptr<const Indexes>& indexes) {
      content->derived().Put(job.key, indexes);
      const std::lock_guard lock(mutex_);
      DemandFor(content, job.key).built = indexes;
    };
    std::unique_lock lock(mutex_);
    const std::int64_t scale = std::clamp<std::int64_t>(job.cells / (512 * 512), 1, 16);
    BuildBudget budget(BytesLeft(content, job.key), options_.max_cpu_time * scale, &job.cancelled);
    lock.unlock();

    try {
      const auto snapshot = std::make_shared<const MapSnapshot>(MapSnapshot{.content = content});
      BuildIndexes(MapView::Create(snapshot, job.profile).value(), budget, publish);
    } catch (const std::bad_alloc&) {
      // The machine's memory is one more budget: the tier below answers.
    }
    // An empty entry records that there is no point in trying again.
    if (!job.cancelled && !content->derived().Find<Indexes>(job.key)) {
      publish(std::make_shared<const Indexes>());
    }

    lock.lock();
    DemandFor(content, job.key).finished = !job.cancelled;
    const auto history = histories_.find(job.map);
    if (history != histories_.end() && history->second.edited) {
      history->second.debt += budget.CpuTimeUsed();
    }
  }

  const Options options_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  bool stopping_ = false;
  Clock::time_point asleep_until_;
  std::list<Job> jobs_;
  std::unordered_map<std::string, History> histories_;  // By name.
  std::map<WeakContent, Demands, std::owner_less<>> demands_;
  std::size_t forget_at_ = 0;
  std::thread thread_;
};

IndexBuilder::IndexBuilder(const Options& options) : impl_(std::make_unique<Impl>(options)) {}

IndexBuilder::~IndexBuilder() = default;

void IndexBuilder::Prepare(const SnapshotPtr& snapshot) {
  if (impl_->enabled()) impl_->Prepare(snapshot);
}

void IndexBuilder::NoteEdit(const SnapshotPtr& snapshot) {
  if (impl_->enabled()) impl_->NoteEdit(snapshot);
}

std::shared_ptr<const Indexes> IndexBuilder::Use(const MapView& view, std::size_t queries) {
  return impl_->enabled() ? impl_->Use(view, queries) : nullptr;
}

void IndexBuilder::WaitUntilIdle() { impl_->WaitUntilIdle(); }

IndexStatus IndexBuilder::StatusOf(const SnapshotPtr& snapshot) const {
  return impl_->StatusOf(snapshot);
}

}  // namespace wayline::server

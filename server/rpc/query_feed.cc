#include "server/rpc/query_feed.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/rpc/convert.h"

namespace wayline::server {
namespace {

constexpr std::uint32_t kDefaultRecordsPerSecond = 500;
constexpr std::uint32_t kMostRecordsPerSecond = 5'000;
constexpr int kMostRecordedNumbers = 8'192;
constexpr std::size_t kMostResponseBytes = 3 << 20;
constexpr int kMostSlowLinesPerSecond = 20;

void CopyGroupWithOneQuery(const v1::Group& group, const v1::Query& query, v1::Group& out) {
  out.set_map(group.map());
  out.set_map_uid(group.map_uid());
  out.set_min_version(group.min_version());
  if (group.has_profile()) *out.mutable_profile() = group.profile();
  out.set_algorithm(group.algorithm());
  *out.mutable_params() = group.params();
  if (group.has_options()) *out.mutable_options() = group.options();
  out.set_read_only(group.read_only());
  *out.mutable_features() = group.features();
  *out.mutable_goals_xy() = group.goals_xy();
  *out.mutable_goals_floors() = group.goals_floors();
  *out.mutable_avoid_xy() = group.avoid_xy();
  *out.mutable_avoid_floors() = group.avoid_floors();
  *out.mutable_extra_costs() = group.extra_costs();
  out.set_colony(group.colony());
  if (group.has_mesh_options()) *out.mutable_mesh_options() = group.mesh_options();
  *out.add_queries() = query;
}

template <typename Message>
void KeepFirstPlaces(Message& message) {
  message.mutable_xy()->Truncate(kMostRecordedNumbers);
  if (!message.floors().empty()) message.mutable_floors()->Truncate(kMostRecordedNumbers / 2);
}

bool NamesLinks(const AnsweredQuery& answered) {
  const v1::Result& result = answered.result;
  return result.path().links_size() + result.squad().links_size() + result.plan().links_size() +
             result.crowd().links_size() + answered.query.validate().links_size() +
             answered.query.mesh_validate().links_size() >
         0;
}

// A client may list features that its map does not need, and those hide nothing from a watcher.
bool CanRead(const Features& known, const AnsweredQuery& answered) {
  if (!known.links && NamesLinks(answered)) return false;
  if (answered.snapshot == nullptr || answered.group.features().empty()) return true;
  if (answered.snapshot->mesh) return known.meshes;
  const MapContent& map = *answered.snapshot->content;
  return (known.hexes || !IsHex(map.topology())) && (known.floors || map.floors().count() == 1);
}

void Shorten(v1::PathAnswer& path) {
  constexpr int kMostPoints = kMostRecordedNumbers / 2;
  path.clear_trace();
  if (path.xy_size() / 2 + path.xyz_size() / 3 <= kMostPoints) return;
  if (path.xyz().empty()) {
    KeepFirstPlaces(path);
  } else {
    path.mutable_xyz()->Truncate(3 * kMostPoints);
  }
  path.set_truncated(true);
  auto& links = *path.mutable_links();
  while (!links.empty() && links.rbegin()->index() + 1 >= kMostPoints) links.RemoveLast();
}

// Keeps the whole routes of the first units.
void Shorten(v1::PlanAnswer& plan) {
  constexpr int kMostCells = 1 << 18;
  int units = 0;
  int cells = 0;
  while (units < plan.arrival_ticks_size() && cells + plan.arrival_ticks(units) < kMostCells) {
    cells += static_cast<int>(plan.arrival_ticks(units++)) + 1;
  }
  plan.mutable_arrival_ticks()->Truncate(units);
  plan.mutable_xy()->Truncate(2 * cells);
  if (!plan.floors().empty()) plan.mutable_floors()->Truncate(cells);
  auto& links = *plan.mutable_links();
  while (!links.empty() && std::cmp_greater_equal(links.rbegin()->unit(), units))
    links.RemoveLast();
}

void Shorten(v1::ExplainAnswer& explain) {
  explain.clear_region();
  explain.clear_region_corner_counts();
  explain.clear_region_xyz();
}

v1::QueryRecord RecordOf(const AnsweredQuery& answered) {
  v1::QueryRecord record;
  CopyGroupWithOneQuery(answered.group, answered.query, *record.mutable_request());
  v1::Result& result = *record.mutable_result() = answered.result;
  if (result.has_path()) Shorten(*result.mutable_path());
  if (result.has_plan()) Shorten(*result.mutable_plan());
  if (result.has_explain()) Shorten(*result.mutable_explain());
  if (result.area().xy_size() > kMostRecordedNumbers) {
    KeepFirstPlaces(*result.mutable_area());
    result.mutable_area()->mutable_costs()->Truncate(kMostRecordedNumbers / 2);
  }
  if (result.matrix().costs_size() > kMostRecordedNumbers) {
    result.mutable_matrix()->mutable_costs()->Truncate(kMostRecordedNumbers);
  }
  record.set_answered_unix_us(std::chrono::system_clock::now().time_since_epoch() /
                              std::chrono::microseconds(1));
  record.set_peer(answered.peer);
  return record;
}

double RecordsPerInterval(std::uint32_t per_second) {
  return std::min(per_second == 0 ? kDefaultRecordsPerSecond : per_second, kMostRecordsPerSecond) *
         std::chrono::duration<double>(QueryWatcher::kInterval).count();
}

}  // namespace

QueryWatcher::QueryWatcher(v1::WatchQueriesRequest filters)
    : filters_(std::move(filters)),
      records_per_interval_(RecordsPerInterval(filters_.max_records_per_second())),
      quota_(std::max(records_per_interval_, 1.0)) {}

bool QueryWatcher::Matches(const AnsweredQuery& answered) const {
  const auto allows = [](const std::string& filter, std::string_view value) {
    return filter.empty() || filter == value;
  };
  const std::string& asked = answered.group.algorithm();
  return allows(filters_.map(), answered.group.map()) &&
         allows(filters_.seeker(), answered.query.seeker()) &&
         (allows(filters_.algorithm(), asked.empty() ? std::string_view("auto") : asked) ||
          allows(filters_.algorithm(), answered.result.path().algorithm())) &&
         (filters_.outcome() == v1::OUTCOME_UNSPECIFIED ||
          filters_.outcome() == answered.result.path().outcome()) &&
         (!filters_.errors_only() || answered.result.has_error()) &&
         CanRead(FeaturesFromProto(filters_.features()), answered);
}

void QueryWatcher::Offer(const AnsweredQuery& answered) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  if (!Matches(answered)) return;
  const std::uint64_t number = matched_.fetch_add(1, kRelaxed);
  if (full_.load(kRelaxed) || number % stride_.load(kRelaxed) != 0) return;
  v1::QueryRecord record = RecordOf(answered);
  const std::size_t size = record.ByteSizeLong();
  const std::lock_guard lock(mutex_);
  if (full_ || bytes_ + size > kMostResponseBytes) return;
  bytes_ += size;
  *gathered_.add_records() = std::move(record);
  full_ = --quota_ < 1;
}

v1::WatchQueriesResponse QueryWatcher::Take() {
  const auto now = std::chrono::steady_clock::now();
  const std::lock_guard lock(mutex_);
  v1::WatchQueriesResponse response = std::exchange(gathered_, {});
  // A record being made now was counted in this interval, but will be sent in the next.
  const auto records = static_cast<std::uint64_t>(response.records_size());
  response.set_matched(std::max(matched_.exchange(0), records));
  response.set_dropped(response.matched() - records);
  response.set_interval_us((now - std::exchange(since_, now)) / std::chrono::microseconds(1));
  quota_ = std::min(quota_ + records_per_interval_, std::max(records_per_interval_, 1.0));
  stride_ =
      std::max(1.0, std::floor(static_cast<double>(response.matched()) / std::max(quota_, 1.0)));
  full_ = quota_ < 1;
  bytes_ = 0;
  return response;
}

void QueryFeed::Audience::Offer(const AnsweredQuery& answered) const {
  for (const auto& watcher : watchers_) watcher->Offer(answered);
  feed_->LogIfSlow(answered);
}

std::shared_ptr<const QueryFeed::Audience> QueryFeed::audience() const {
  const std::lock_guard lock(mutex_);
  return audience_;
}

void QueryFeed::Add(std::shared_ptr<QueryWatcher> watcher) {
  const std::lock_guard lock(mutex_);
  auto watchers = Watchers();
  watchers.push_back(std::move(watcher));
  Publish(std::move(watchers));
}

void QueryFeed::Remove(const std::shared_ptr<QueryWatcher>& watcher) {
  const std::lock_guard lock(mutex_);
  auto watchers = Watchers();
  std::erase(watchers, watcher);
  Publish(std::move(watchers));
}

std::vector<std::shared_ptr<QueryWatcher>> QueryFeed::Watchers() const {
  if (!audience_) return {};
  return audience_->watchers_;
}

void QueryFeed::Publish(std::vector<std::shared_ptr<QueryWatcher>> watchers) {
  audience_ = nullptr;
  if (watchers.empty() && !slow_log_.write) return;
  auto audience = std::make_shared<Audience>();
  audience->feed_ = this;
  audience->watchers_ = std::move(watchers);
  audience_ = std::move(audience);
}

void QueryFeed::LogIfSlow(const AnsweredQuery& answered) {
  const std::chrono::nanoseconds compute_time(answered.result.compute_ns());
  if (!slow_log_.write || compute_time < slow_log_.threshold) return;
  {
    const auto now = std::chrono::steady_clock::now();
    const std::lock_guard lock(mutex_);
    if (now - log_second_ >= std::chrono::seconds(1)) {
      log_second_ = now;
      logged_this_second_ = 0;
    }
    if (++logged_this_second_ > kMostSlowLinesPerSecond) return;
  }
  std::string json;
  if (google::protobuf::util::MessageToJsonString(RecordOf(answered), &json).ok()) {
    slow_log_.write(json);
  }
}

}  // namespace wayline::server

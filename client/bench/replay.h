#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/bench/workload.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::bench {

// Recorded queries, in the order in which they arrived, again and again. Seekers and colonies get
// new names, so that a game which is still running does not notice.
class Replay final : public Workload {
 public:
  // Leaves out the queries that were refused as mistakes, and fails if none is left. They all go
  // to `map`, or if that is empty to their own. New names begin with `prefix`.
  static absl::StatusOr<std::unique_ptr<Replay>> Create(std::vector<v1::QueryRecord> records,
                                                        const std::string& map,
                                                        const std::string& prefix);

  std::size_t size() const { return queries_.size(); }
  // Those that differ, without queries.
  const std::vector<v1::Group>& groups() const { return groups_; }
  // The new names, by map.
  const std::map<std::string, std::vector<std::string>>& seekers() const { return seekers_; }
  // Queries a second as they were recorded.
  double rate() const { return static_cast<double>(size()) / lap_seconds_; }
  // When a query is due at that pace, from the first.
  double SecondsUntil(std::uint64_t number) const;

  std::uint64_t IdOf(std::uint64_t /*number*/) override { return next_++; }
  std::optional<std::size_t> GroupOf(std::uint64_t id) const override {
    return queries_[id % size()].group;
  }
  v1::Query& Add(v1::Group& group, std::uint64_t id) override {
    return *group.add_queries() = queries_[id % size()].query;
  }
  void AddProbes(v1::Group& /*group*/) override {}

 private:
  struct Recorded {
    v1::Query query;
    std::size_t group = 0;
    double seconds = 0;
  };

  std::vector<Recorded> queries_;
  std::vector<v1::Group> groups_;
  std::map<std::string, std::vector<std::string>> seekers_;
  double lap_seconds_ = 0;
  std::uint64_t next_ = 0;
};

// The lines of `wayline watch --json`.
absl::StatusOr<std::vector<v1::QueryRecord>> ReadRecords(const std::string& file);

}  // namespace wayline::bench

#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/index/builder/any_content.h"
#include "server/index/indexes.h"

namespace wayline::server {

// Fixed, so that the default profile's tiers can be found without deriving a view.
inline constexpr const char* kDefaultIndexKey = "index";
inline Profile DefaultIndexProfile() { return {.takes_links = true}; }

// Where a view's tiers are kept in its content's cache. It is the same for every version.
std::string IndexKey(const MapView& view);
std::string IndexKey(const MeshView& view);
// The profile that has the view's key on later versions too, should they gain links.
Profile IndexedProfile(const MapView& view);

// What the versions and forks that descend from one map know of each other's indexes. Their tiers
// are published through it. Thread-safe.
class IndexFamily : public Derived {
 public:
  static std::shared_ptr<const IndexFamily> Of(const AnyContent& content);

  // The view's stored tiers, or null. Each that can is first updated from its nearest ancestor's
  // index, or else the family's latest. Threads that come at once each do that, so that none waits.
  static IndexesPtr FindOrFollow(const MapView& view, bool fork, const std::string& key,
                                 const Indexes& untried);

  // Stores each of `from`'s tiers that has come further than the stored one. Returns all of them.
  // The `fresher` tier also replaces one that has come as far.
  IndexesPtr Publish(const AnyContent& content, bool fork, const std::string& key,
                     const Indexes& from, std::optional<std::size_t> fresher = {}) const;

  // Adds to the family's queries under a key. Returns true, and starts again, at `enough`.
  bool CountQueries(const std::string& key, std::size_t queries, std::size_t enough) const;
  // Whether the tier's last build in the family was over budget.
  bool GaveUp(const std::string& key, std::size_t tier) const;
  // The memory of the latest indexes of all other profiles and tiers.
  std::size_t BytesBeside(const std::string& key, std::size_t tier) const;

  std::size_t bytes() const override { return sizeof(*this); }

 private:
  struct Latest {
    std::weak_ptr<const Index> index;
    bool gave_up = false;
  };
  struct Record {
    std::size_t queries = 0;
    std::vector<Latest> tiers;
  };

  Record& RecordOf(const std::string& key) const;  // Needs `mutex_` held.

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, Record> records_;  // By key.
};

}  // namespace wayline::server

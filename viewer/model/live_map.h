#pragma once

#include <optional>
#include <string>
#include <variant>

#include "viewer/model/connection.h"
#include "viewer/model/feed.h"
#include "viewer/model/map_copy.h"

namespace wayline::viewer {

// Follows a map by name through edits, replacements, removal and the server's absence.
class LiveMap {
 public:
  // With an empty name it follows nothing.
  LiveMap(const Connection& connection, std::string name)
      : connection_(connection), name_(std::move(name)) {}

  void Update();

  const std::string& name() const { return name_; }
  // Null until the map has arrived, and after its removal. It stays while the server is away.
  MapCopy* copy() { return copy_ ? &*copy_ : nullptr; }
  const MapCopy* copy() const { return copy_ ? &*copy_ : nullptr; }
  // The last failure, until the next update. kNotFound if the server has no such map.
  const absl::Status& status() const { return status_; }

 private:
  // Snapshots are unpacked in the background: one can hold 64 MiB.
  using News = std::variant<MapCopy, v1::WatchMapResponse>;

  void Subscribe();
  absl::Status Apply(News news);

  const Connection& connection_;
  std::string name_;
  std::optional<Feed<News>> feed_;
  Features features_;  // Of the feed and the copy.
  double retry_at_ = 0;
  std::optional<MapCopy> copy_;
  absl::Status status_;
};

}  // namespace wayline::viewer

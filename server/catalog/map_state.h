#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "server/catalog/map_body.h"
#include "server/catalog/types.h"
#include "server/storage/store.h"

namespace wayline::server {

// One version of a named map. Immutable once shared.
struct MapState {
  BodyPtr body;
  SnapshotPtr snapshot;  // The body under its name. Null until Rename.
  Lifetime lifetime;
  std::string forked_from;
  double replay_work = 0;  // Of the log since the checkpoint, as in EditedBody.

  void Rename(std::string name, std::uint64_t uid, std::uint64_t version, std::uint64_t digest = 0);
  void SetDigest(std::uint64_t digest) { Rename(snapshot->name, uid(), version(), digest); }
  // The next version, as yet without a digest.
  MapState After(const EditedBody& edited) const;

  std::uint64_t uid() const { return snapshot->uid; }
  std::uint64_t version() const { return snapshot->version; }
  std::uint64_t digest() const { return snapshot->digest; }
  std::uint64_t base_id() const { return body->base()->id(); }

  MapInfo Info() const;
  MapHead Head(std::uint64_t checkpoint_version) const;
  // kUnimplemented if a client with these features would misread the map.
  absl::Status CheckFeatures(const Features& features) const;
};
using StatePtr = std::shared_ptr<const MapState>;

}  // namespace wayline::server

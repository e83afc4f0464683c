#include "viewer/model/sightings.h"

#include <utility>

#include "viewer/model/request_cells.h"

namespace wayline::viewer {
namespace {

// Empty if no later query takes this one's place. Without a seeker, a client's squad or crowd is
// taken to be the same one at each tick.
std::string OwnerOf(const Sighting& sighting) {
  const v1::QueryRecord& record = *sighting.entry.record;
  const v1::Query& query = QueryOf(record.request());
  if (!query.seeker().empty()) return "seeker " + query.seeker();
  return sighting.shape.many ? "client " + record.peer() : "";
}

}  // namespace

void Sightings::Add(Sighting sighting) {
  const std::string owner = OwnerOf(sighting);
  if (const auto known = by_owner_.find(owner); known != by_owner_.end()) Erase(known->second);
  units_ += sighting.shape.units.size();
  bytes_ += sighting.entry.bytes;
  const auto place = all_.insert(all_.end(), std::move(sighting));
  if (!owner.empty()) by_owner_.emplace(owner, place);
  while (all_.size() > 1 && (units_ > kMaxUnits || bytes_ > TrafficLog::kMaxBytes)) {
    Erase(all_.begin());
  }
}

void Sightings::Expire(double now) {
  for (auto place = all_.begin(); place != all_.end();) {
    const double age = now - place->entry.received_at;
    if (age <= kNamelessSeconds) return;
    const bool named = !QueryOf(place->entry.record->request()).seeker().empty();
    place = named && age <= kSeekerSeconds ? std::next(place) : Erase(place);
  }
}

Sightings::Place Sightings::Erase(Place place) {
  by_owner_.erase(OwnerOf(*place));
  units_ -= place->shape.units.size();
  bytes_ -= place->entry.bytes;
  return all_.erase(place);
}

}  // namespace wayline::viewer

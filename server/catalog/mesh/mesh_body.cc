#include "server/catalog/mesh/mesh_body.h"

#include <fmt/core.h>

#include "server/catalog/mesh/mesh_draft.h"
#include "server/catalog/mesh/mesh_records.h"
#include "server/spaces/mesh/mesh_view.h"

namespace wayline::server {
namespace {

template <typename Removal, typename Placing, typename Set, typename Visit>
void ForEachChangeOfSet(const Set& before, const Set& after, Visit visit) {
  const auto changes = after.ChangesSince(before);
  for (const auto& item : changes.removed) {
    if (!after.Find(item->name)) visit(Removal{item->name});
  }
  for (const auto& item : changes.added) visit(Placing(*item));
}

// Calls `visit` with the changes that would turn one content into another.
template <typename Visit>
void ForEachChangeBetween(const MeshContent& before, const MeshContent& after, Visit visit) {
  ForEachChangeOfSet<RemoveObstacle, MeshObstacle>(before.obstacles(), after.obstacles(), visit);
  ForEachChangeOfSet<RemoveLink, MeshLink>(before.links(), after.links(), visit);
}

}  // namespace

BodyPtr MeshBody::Create(MeshPtr content) {
  auto base = std::make_shared<MeshBase>(NewStoreId(), content->ground());
  return std::make_shared<MeshBody>(std::move(base), std::move(content));
}

const Obstacles& MeshBody::obstacles() const {
  static const Obstacles none;
  return none;
}

absl::StatusOr<EditedBody> MeshBody::Apply(std::span<const Change> changes,
                                           IfMissing if_missing) const {
  MeshDraft draft(*content_, if_missing);
  if (absl::Status status = draft.Apply(changes); !status.ok()) return status;
  EditedBody edited{.ignored = draft.ignored(), .replay_work = draft.replay_work()};
  absl::StatusOr<MeshPtr> content = std::move(draft).Finish();
  if (!content.ok()) return content.status();
  edited.body = std::make_shared<MeshBody>(base_, *std::move(content));
  return edited;
}

Delta MeshBody::ChangesSince(const MapBody& before, std::size_t max_bytes) const {
  Delta delta;
  ForEachChangeBetween(*static_cast<const MeshBody&>(before).content_, *content_, [&](auto change) {
    if (delta.bytes <= max_bytes) delta.Add(std::move(change));
  });
  return delta;
}

std::string MeshBody::EncodeCheckpoint() const {
  std::vector<Change> changes;
  ForEachChangeBetween(base_->content(), *content_,
                       [&](auto change) { changes.emplace_back(std::move(change)); });
  return EncodeMeshCheckpoint(changes);
}

absl::Status MeshBody::CheckConnected(const Connection& connection) const {
  if (!connection.on_mesh) {
    return absl::InvalidArgumentError(
        "the map is a mesh, so the pairs to keep connected must be points, as x,y,z");
  }
  const absl::StatusOr<MeshView> view = MeshView::Create(
      std::make_shared<MapSnapshot>(MapSnapshot{.mesh = content_}), connection.profile);
  if (!view.ok()) return view.status();
  std::vector<MeshSpot> ends;
  for (const Point3 position : *connection.on_mesh) {
    const absl::StatusOr<MeshSpot> anchor = content_->Anchor(position, "a point to keep connected");
    if (!anchor.ok()) return anchor.status();
    if (const std::optional<MeshSpot> spot = view->StandOn(*anchor)) ends.push_back(*spot);
  }
  if (ends.size() == 2 && view->Reaches(ends[0], ends[1])) return absl::OkStatus();
  const auto& [from, to] = *connection.on_mesh;
  return absl::AbortedError(fmt::format("after the edit, {} would not be connected to {}",
                                        DescribePoint(from), DescribePoint(to)));
}

void LeaveOutLinksOffMesh(const MeshContent& content, std::vector<Change>& furnishings,
                          std::vector<std::string>& notes) {
  std::string first_cause;
  const std::size_t left_out = std::erase_if(furnishings, [&](const Change& change) {
    const auto* link = std::get_if<MeshLink>(&change);
    // Numbers that are no position are for the put to refuse.
    if (link == nullptr || !CheckPoint(link->from, "").ok() || !CheckPoint(link->to, "").ok())
      return false;
    const absl::Status status = content.Fit(*link).status();
    if (first_cause.empty()) first_cause = std::string{status.message()};
    return !status.ok();
  });
  if (left_out == 0) return;
  notes.push_back(
      fmt::format("left out {} of the links, for an end off the mesh; {}", left_out, first_cause));
}

}  // namespace wayline::server

#include "server/catalog/mesh/mesh_base.h"

#include <utility>

#include "server/catalog/mesh/mesh_body.h"
#include "server/catalog/mesh/mesh_draft.h"
#include "server/catalog/mesh/mesh_records.h"
#include "server/storage/records.h"

namespace wayline::server {
namespace {

absl::StatusOr<BasePtr> DecodeMeshBase(std::uint64_t id, const StoredBase& stored) {
  const absl::StatusOr<MeshPtr> content = DecodeMesh(stored);
  if (!content.ok()) return content.status();
  return std::make_shared<MeshBase>(id, *content);
}

absl::Status VerifyMeshCheckpoint(std::string_view record) {
  return DecodeMeshCheckpoint(record).status();
}

}  // namespace

const MapKind& MeshKind() {
  static constexpr MapKind kMesh{DecodeMeshLayout, DecodeMeshBase, VerifyMeshCheckpoint};
  return kMesh;
}

MeshBase::MeshBase(std::uint64_t id, const MeshPtr& unedited)
    : BaseMap(id), content_(unedited->Copy()), layout_(LayoutOf(*unedited)), unedited_(unedited) {}

StoredBase MeshBase::Encode() const { return EncodeMesh(*content_); }

MeshPtr MeshBase::Unedited() const {
  const std::lock_guard lock(mutex_);
  MeshPtr unedited = unedited_.lock();
  if (!unedited) unedited_ = unedited = content_->Copy();
  return unedited;
}

absl::StatusOr<EditedBody> MeshBase::Restore(std::string_view checkpoint,
                                             std::span<const std::string> log) const {
  const MeshPtr unedited = Unedited();
  MeshDraft draft(*unedited, IfMissing::kRefuse);
  const auto apply = [&](const absl::StatusOr<std::vector<Change>>& changes) {
    return changes.ok() ? draft.Apply(*changes) : changes.status();
  };
  if (absl::Status status = apply(DecodeMeshCheckpoint(checkpoint)); !status.ok()) return status;
  const double checkpoint_work = draft.replay_work();
  for (const std::string& edit : log) {
    if (absl::Status status = apply(DecodeEdit(edit)); !status.ok()) return status;
  }
  const double log_work = draft.replay_work() - checkpoint_work;
  absl::StatusOr<MeshPtr> content = std::move(draft).Finish();
  if (!content.ok()) return content.status();
  return EditedBody{.body = std::make_shared<MeshBody>(shared_from_this(), *std::move(content)),
                    .replay_work = log_work};
}

}  // namespace wayline::server

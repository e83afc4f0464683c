#include "server/catalog/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "server/catalog/edit_rules.h"
#include "server/storage/digest.h"
#include "server/storage/records.h"

namespace wayline::server {

struct PendingEdit {
  const Edit& edit;
  absl::StatusOr<EditResult> result = absl::InternalError("the edit was not judged");
};

// An accepted edit. The log holds only the changes that took effect, so a replay need tolerate
// nothing.
struct LogEntry {
  std::string Encode() const {
    if (ignored.empty()) return EncodeEdit(changes);
    std::vector<Change> effective;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if (!std::ranges::binary_search(ignored, i)) effective.push_back(changes[i]);
    }
    return EncodeEdit(effective);
  }

  std::span<const Change> changes;
  std::vector<std::size_t> ignored;
};

namespace {

using Decision = absl::StatusOr<std::optional<MapWrite>>;

// Stands for Loader::NotFound until the map's locks are released.
absl::Status MissingMap() { return absl::NotFoundError(""); }
bool IsMissingMap(const absl::Status& status) { return status == MissingMap(); }

absl::Status CheckReplaceable(std::string_view name, bool is_ephemeral, const MapState& with,
                              bool replace) {
  if (!replace) {
    return absl::AlreadyExistsError(
        fmt::format("a map named '{}' exists; replace it, remove it or take another name", name));
  }
  if (is_ephemeral == with.lifetime.ephemeral) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the map '{}' is {}, and replacing it cannot change that; remove it first", name,
                  is_ephemeral ? "ephemeral" : "durable"));
}

}  // namespace

// Judges edits in turn, each on the state that those before it made.
class Writer::Batch {
 public:
  using FindReceipt = absl::FunctionRef<std::optional<Receipt>(std::string_view request_id)>;

  Batch(StatePtr state, const CatalogOptions& options)
      : progress{std::move(state)}, options_(options) {}

  // Removals free memory, so they need no room.
  absl::Status MakeRoom(MapTable& table) const {
    for (const LogEntry& edit : accepted) {
      if (!std::ranges::all_of(edit.changes, IsRemoval)) return table.MakeRoom();
    }
    return absl::OkStatus();
  }

  void Judge(std::span<PendingEdit* const> edits, FindReceipt find_earlier) {
    for (PendingEdit* pending : edits) pending->result = Judge(pending->edit, find_earlier);
  }

  Progress progress;
  std::vector<LogEntry> accepted;
  std::vector<std::string> records;  // Of those, if the map is durable.
  ReceiptBook receipts;

 private:
  absl::StatusOr<EditResult> Judge(const Edit& edit, FindReceipt find_earlier) {
    const std::uint64_t uid = progress.state->uid();
    if (absl::Status status = CheckUid(progress.state->snapshot->name, uid, edit.if_uid);
        !status.ok()) {
      return status;
    }
    const bool has_id = !edit.request_id.empty();
    const std::uint32_t fingerprint = has_id ? Fingerprint(edit.changes) : 0;
    if (has_id) {
      std::optional<Receipt> first = receipts.Find(edit.request_id);
      if (!first) first = find_earlier(edit.request_id);
      if (first && first->fingerprint == fingerprint) return EditResult{uid, first->version, true};
      if (first) {
        return absl::InvalidArgumentError(fmt::format(
            "the request id was used for other changes, which made version {}; give each edit an "
            "id of its own",
            first->version));
      }
    }

    absl::StatusOr<AcceptedEdit> next = TryEdit(*progress.state, edit, options_);
    if (!next.ok()) return next.status();
    accepted.push_back({edit.changes, std::move(next->ignored)});
    if (!next->state.lifetime.ephemeral) {
      records.push_back(accepted.back().Encode());
      next->state.SetDigest(NextDigest(progress.state->digest(), records.back()));
    }
    progress.Step(std::move(next->state), options_.watch_history_bytes);
    const std::uint64_t version = progress.state->version();
    if (has_id) {
      receipts.Add({edit.request_id, version, fingerprint,
                    std::chrono::system_clock::now() + options_.request_id_lifetime});
    }
    return EditResult{uid, version};
  }

  const CatalogOptions& options_;
};

absl::StatusOr<EditResult> Writer::Apply(std::string_view name, const Edit& edit) {
  const MapTable::Hold entry = table_.Use(name);
  PendingEdit pending{edit};
  entry->edits.Run(pending, [&](std::span<PendingEdit* const> edits) {
    const absl::Status status = Commit(*entry, edits);
    if (status.ok()) return;
    // The refusals too, since they may rest on edits that now never happened.
    for (PendingEdit* each : edits) each->result = status;
  });
  if (IsMissingMap(pending.result.status())) return loader_.NotFound(name);
  return pending.result;
}

absl::Status Writer::Commit(MapEntry& entry, std::span<PendingEdit* const> edits) {
  const std::lock_guard writing(entry.writer);
  const StatePtr held = table_.StateOf(entry);
  try {
    return held && held->lifetime.ephemeral ? CommitEphemeral(entry, edits)
                                            : CommitDurable(entry, edits);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the server is out of memory");
  }
}

absl::Status Writer::CommitEphemeral(MapEntry& entry, std::span<PendingEdit* const> edits) {
  entry.receipts.DropExpired();
  Batch batch(table_.StateOf(entry), options_);
  batch.Judge(edits, [&](std::string_view id) { return entry.receipts.Find(id); });
  if (batch.accepted.empty()) return absl::OkStatus();
  if (absl::Status status = batch.MakeRoom(table_); !status.ok()) return status;
  for (const Receipt& receipt : batch.receipts.receipts()) entry.receipts.Add(receipt);
  table_.Publish(entry, batch.progress);
  return absl::OkStatus();
}

absl::Status Writer::CommitDurable(MapEntry& entry, std::span<PendingEdit* const> edits) {
  std::optional<Progress> progress;
  absl::Status status = store_.Update(entry.name, [&](StoreReader& reader) -> Decision {
    const absl::StatusOr<std::optional<MapHead>> found = loader_.CatchUp(reader, entry);
    if (!found.ok()) return found.status();
    if (!*found) return MissingMap();
    const MapHead& head = **found;

    const StatePtr before = table_.StateOf(entry);
    Batch batch(before, options_);
    batch.Judge(edits, [&](std::string_view id) { return reader.FindReceipt(head, id); });
    if (batch.accepted.empty()) return std::nullopt;
    if (absl::Status room = batch.MakeRoom(table_); !room.ok()) return room;

    MapState state = *batch.progress.state;
    MapWrite write{.head = state.Head(head.checkpoint_version),
                   .edits = std::move(batch.records),
                   .digest = state.digest()};
    if (state.body->link_count() != before->body->link_count())
      write.links = state.body->link_count();
    write.receipts.assign(batch.receipts.receipts().begin(), batch.receipts.receipts().end());
    // Either way, replaying the log would take longer than reading a checkpoint.
    if (state.version() - head.checkpoint_version >= options_.checkpoint_edits ||
        state.replay_work > 1) {
      write.checkpoint = state.body->EncodeCheckpoint();
      write.head.checkpoint_version = state.version();
      state.replay_work = 0;
    }
    progress = {std::make_shared<MapState>(std::move(state)), std::move(batch.progress.steps)};
    return write;
  });
  if (status.ok() && progress) table_.Publish(entry, *progress);
  return status;
}

absl::StatusOr<StatePtr> Writer::Create(std::string_view name, MapState state, bool replace) {
  const MapTable::Hold entry = table_.Use(name);
  const std::lock_guard writing(entry->writer);
  const std::size_t rivals = creating_++;
  const absl::Cleanup done = [&] { --creating_; };

  absl::Status status;
  if (const StatePtr held = table_.StateOf(*entry); held && held->lifetime.ephemeral) {
    status = CheckReplaceable(name, /*is_ephemeral=*/true, state, replace);
    if (status.ok()) status = table_.MakeRoom();
    state.Rename(entry->name, held->uid(), held->version() + 1);
  } else if (state.lifetime.ephemeral) {
    status = CreateEphemeral(*entry, state, replace, rivals);
  } else {
    status = CreateDurable(*entry, state, replace, rivals);
  }
  if (!status.ok()) return status;
  const Progress progress{std::make_shared<MapState>(std::move(state))};
  table_.Publish(*entry, progress);
  return progress.state;
}

absl::Status Writer::CreateEphemeral(MapEntry& entry, MapState& state, bool replace,
                                     std::size_t rivals) {
  // Matches go on starting while a shared store is away, by what is known of it.
  bool taken = table_.StateOf(entry) != nullptr;
  if (!store_.shared() || store_.available()) {
    absl::Status status = store_.Read([&](StoreReader& reader) {
      taken = reader.Head(entry.name).has_value();
      last_stored_count_ = reader.CountMaps();
      return absl::OkStatus();
    });
    if (!status.ok() && !store_.shared()) return status;
  }
  if (taken) return CheckReplaceable(entry.name, /*is_ephemeral=*/false, state, replace);
  if (absl::Status status = AdmitNewMap(last_stored_count_, rivals); !status.ok()) return status;
  state.Rename(entry.name, NewStoreId(), 1);
  return table_.MakeRoom();
}

absl::Status Writer::CreateDurable(MapEntry& entry, MapState& state, bool replace,
                                   std::size_t rivals) {
  return store_.Update(entry.name, [&](StoreReader& reader) -> Decision {
    const std::optional<MapHead> head = reader.Head(entry.name);
    absl::Status status = head
                              ? CheckReplaceable(entry.name, /*is_ephemeral=*/false, state, replace)
                              : AdmitNewMap(last_stored_count_ = reader.CountMaps(), rivals);
    if (status.ok()) status = table_.MakeRoom();
    if (!status.ok()) return status;
    state.Rename(entry.name, head ? head->uid : NewStoreId(), head ? head->version + 1 : 1);
    state.replay_work = 0;
    MapWrite write{.head = state.Head(state.version()),
                   .new_base = [&] { return state.body->base()->Encode(); },
                   .checkpoint = state.body->EncodeCheckpoint()};
    write.digest = FirstDigest(write.head, *write.checkpoint);
    state.SetDigest(write.digest);
    if (state.body->link_count() > 0) write.links = state.body->link_count();
    return write;
  });
}

absl::Status Writer::AdmitNewMap(std::size_t stored, std::size_t rivals) const {
  if (stored + table_.Stats().ephemeral_maps + rivals < options_.max_maps) return absl::OkStatus();
  return absl::ResourceExhaustedError(fmt::format(
      "the server is at its limit of {} maps; remove one, or raise the limit", options_.max_maps));
}

absl::Status Writer::Remove(std::string_view name, std::uint64_t if_uid) {
  const MapTable::Hold entry = table_.Use(name);
  std::unique_lock writing(entry->writer);
  absl::Status status;
  if (const StatePtr held = table_.StateOf(*entry); held && held->lifetime.ephemeral) {
    status = CheckUid(name, held->uid(), if_uid);
  } else {
    status = store_.Update(name, [&](StoreReader& reader) -> Decision {
      const std::optional<MapHead> head = reader.Head(name);
      if (!head) return MissingMap();
      if (absl::Status same = CheckUid(name, head->uid, if_uid); !same.ok()) return same;
      return MapWrite{.head = *head, .remove = true};
    });
  }
  if (status.ok() || IsMissingMap(status)) table_.Publish(*entry, {});
  writing.unlock();
  return IsMissingMap(status) ? loader_.NotFound(name) : status;
}

}  // namespace wayline::server

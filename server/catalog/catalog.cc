#include "server/catalog/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "server/catalog/edit_rules.h"
#include "server/catalog/grid/grid_body.h"
#include "server/catalog/loader.h"
#include "server/catalog/map_table.h"
#include "server/catalog/mesh/mesh_body.h"
#include "server/catalog/upkeep.h"
#include "server/catalog/watch.h"
#include "server/catalog/writer.h"

namespace wayline::server {
namespace {

absl::Status CheckIsGrid(const MapState& state) {
  if (state.snapshot->content) return absl::OkStatus();
  return absl::UnimplementedError(
      fmt::format("the map '{}' is a mesh, whose obstacles and links are not made of cells",
                  state.snapshot->name));
}

}  // namespace

struct Catalog::Parts {
  Parts(std::unique_ptr<Store> opened, IndexBuilder& builder, Options chosen)
      : options(std::move(chosen)), store(std::move(opened)), indexes(builder) {}

  absl::StatusOr<StatePtr> Await(MapEntry& entry, std::uint64_t min_version, Deadline deadline);
  // The state for a map call, which can afford to ask the store first.
  absl::StatusOr<StatePtr> Latest(MapEntry& entry, std::uint64_t min_version);
  absl::StatusOr<StatePtr> Latest(std::string_view name, std::uint64_t min_version);
  absl::StatusOr<MapInfo> Create(std::string_view name, MapState state, const PutOptions& how);
  MapInfo DescribeStored(StoreReader& reader, const MapHead& head);

  const Options options;
  const std::unique_ptr<Store> store;
  IndexBuilder& indexes;
  MapTable table{indexes, options};
  Loader loader{*store, table, options};
  Writer writer{*store, table, loader, options};
  Upkeep upkeep{*store, table, loader};
  std::atomic<std::uint64_t> edits_applied = 0;
  std::atomic<std::uint64_t> edits_refused = 0;
};

absl::StatusOr<StatePtr> Catalog::Parts::Await(MapEntry& entry, std::uint64_t min_version,
                                               Deadline deadline) {
  StatePtr state = table.StateOf(entry);
  if (state && state->version() >= min_version) return state;
  if (!state) {
    if (absl::Status status = loader.Refresh(entry); !status.ok()) return status;
  } else if (store->shared()) {
    upkeep.NoteNews(entry.name);  // Not here, where a silent database could outlast the deadline.
  }
  const absl::Status status =
      table.Await(entry, deadline, [&](const StatePtr& now, const History&) {
        state = now;
        return min_version == 0 || (state && state->version() >= min_version);
      });
  if (absl::IsUnavailable(status)) return status;
  if (!state && min_version > 0) {
    // It may have come and failed to load, which is not the same as missing.
    if (absl::Status loaded = loader.Refresh(entry); !loaded.ok()) return loaded;
    state = table.StateOf(entry);
  }
  if (!state) return loader.NotFound(entry.name);
  if (state->version() >= min_version) return state;
  const bool cut_off = store->shared() && !store->available() && !state->lifetime.ephemeral;
  return absl::FailedPreconditionError(
      fmt::format("the map '{}' is at version {}, and version {} did not come in time{}",
                  entry.name, state->version(), min_version, cut_off ? "; the store is away" : ""));
}

absl::StatusOr<StatePtr> Catalog::Parts::Latest(MapEntry& entry, std::uint64_t min_version) {
  constexpr std::chrono::milliseconds kLongestWaitForNews{500};
  const StatePtr held = table.StateOf(entry);
  if (held && !held->lifetime.ephemeral && store->shared() && store->available()) {
    upkeep.AwaitRefresh(entry.name, kLongestWaitForNews);
  }
  return Await(entry, min_version, MapTable::Clock::now() + options.version_wait);
}

absl::StatusOr<StatePtr> Catalog::Parts::Latest(std::string_view name, std::uint64_t min_version) {
  if (absl::Status status = CheckMapName(name); !status.ok()) return status;
  return Latest(*table.Use(name), min_version);
}

absl::StatusOr<MapInfo> Catalog::Parts::Create(std::string_view name, MapState state,
                                               const PutOptions& how) {
  if (absl::Status status = CheckMapName(name); !status.ok()) return status;
  state.lifetime = how.lifetime;
  const bool has_lease = how.lifetime.idle_lease.count() != 0;
  if (has_lease && !how.lifetime.ephemeral) {
    return absl::InvalidArgumentError("only an ephemeral map can have an idle lease");
  }
  if (!has_lease && how.lifetime.ephemeral) state.lifetime.idle_lease = options.default_lease;
  const absl::StatusOr<StatePtr> created = writer.Create(name, std::move(state), how.replace);
  if (!created.ok()) return created.status();
  return (*created)->Info();
}

MapInfo Catalog::Parts::DescribeStored(StoreReader& reader, const MapHead& head) {
  if (const MapTable::Hold entry = table.Find(head.name)) {
    const StatePtr state = table.StateOf(*entry);
    if (state && state->uid() == head.uid && state->version() >= head.version) return state->Info();
  }
  MapInfo info{.name = head.name,
               .uid = head.uid,
               .version = head.version,
               .blocked_cells = head.blocked_cells,
               .links = reader.CountLinks(head),
               .forked_from = head.forked_from,
               .damage = loader.KnownDamage(head)};
  std::string record;
  const absl::Status read = reader.CatchingDamage([&] { record = reader.Layout(head.base); });
  const absl::StatusOr<const MapKind*> kind = read.ok() ? KindOf(record) : read;
  absl::StatusOr<MapLayout> layout = kind.ok() ? (*kind)->decode_layout(record) : kind.status();
  if (!layout.ok()) {
    info.damage = loader.NoteDamage(head, layout.status());
    return info;
  }
  info.layout = *std::move(layout);
  return info;
}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(std::unique_ptr<Store> store,
                                                       IndexBuilder& indexes, Options options) {
  if (options.max_map_side < 1 || options.max_map_side > kLargestMapSide) {
    return absl::InvalidArgumentError(
        fmt::format("the limit on a map's side must be 1 to {}", kLargestMapSide));
  }
  return std::unique_ptr<Catalog>(
      new Catalog(std::make_unique<Parts>(std::move(store), indexes, std::move(options))));
}

Catalog::Catalog(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Catalog::~Catalog() = default;

SnapshotPtr Catalog::Peek(std::string_view name) { return parts_->table.Peek(name); }

absl::StatusOr<SnapshotPtr> Catalog::Get(std::string_view name, std::uint64_t min_version,
                                         Deadline deadline) {
  if (absl::Status status = CheckMapName(name); !status.ok()) return status;
  const auto state = parts_->Await(*parts_->table.Use(name), min_version, deadline);
  if (!state.ok()) return state.status();
  return (*state)->snapshot;
}

absl::StatusOr<MapInfo> Catalog::Describe(std::string_view name, std::uint64_t min_version) {
  const absl::StatusOr<StatePtr> state = parts_->Latest(name, min_version);
  if (!state.ok()) return state.status();
  return (*state)->Info();
}

absl::StatusOr<std::vector<MapInfo>> Catalog::List(std::string_view after, std::size_t limit) {
  std::map<std::string, MapInfo> by_name;
  for (const StatePtr& state : parts_->table.StatesAfter(after, limit, /*ephemeral_only=*/true)) {
    by_name.emplace(state->snapshot->name, state->Info());
  }
  const absl::Status status = parts_->store->Read([&](StoreReader& reader) {
    for (const MapHead& head : reader.HeadsAfter(after, limit)) {
      by_name.emplace(head.name, parts_->DescribeStored(reader, head));
    }
    return absl::OkStatus();
  });
  if (!status.ok()) return status;
  std::vector<MapInfo> maps;
  for (auto& [name, info] : by_name) {
    if (maps.size() < limit) maps.push_back(std::move(info));
  }
  return maps;
}

absl::StatusOr<std::vector<Obstacle>> Catalog::ListObstacles(std::string_view name,
                                                             std::string_view after,
                                                             std::size_t limit,
                                                             const Features& features) {
  const absl::StatusOr<StatePtr> state = parts_->Latest(name, 0);
  if (!state.ok()) return state.status();
  if (absl::Status status = (*state)->CheckFeatures(features); !status.ok()) return status;
  if (absl::Status status = CheckIsGrid(**state); !status.ok()) return status;
  std::vector<const Obstacle*> later;
  for (const auto& obstacle : (*state)->body->obstacles()) {
    if (obstacle->name > after) later.push_back(obstacle.get());
  }
  std::ranges::sort(later, {}, &Obstacle::name);
  std::vector<Obstacle> page;
  for (const Obstacle* obstacle : later) {
    if (page.size() < limit) page.push_back(*obstacle);
  }
  return page;
}

absl::StatusOr<std::vector<PlacedLink>> Catalog::ListLinks(std::string_view name,
                                                           std::string_view after,
                                                           std::size_t limit) {
  const absl::StatusOr<StatePtr> state = parts_->Latest(name, 0);
  if (!state.ok()) return state.status();
  if (absl::Status status = CheckIsGrid(**state); !status.ok()) return status;
  return (*state)->body->LinksAfter(after, limit);
}

absl::StatusOr<MapInfo> Catalog::Put(std::string_view name, BodyPtr body,
                                     const PutOptions& options) {
  absl::StatusOr<BodyPtr> furnished =
      Furnish(std::move(body), options.furnishings, parts_->options);
  if (!furnished.ok()) return furnished.status();
  parts_->loader.Remember((*furnished)->base());
  return parts_->Create(name, {.body = *std::move(furnished)}, options);
}

absl::StatusOr<MapInfo> Catalog::Put(std::string_view name, ContentPtr content,
                                     const PutOptions& options) {
  if (absl::Status status = content->floors().Check(parts_->options.max_map_side); !status.ok())
    return status;
  return Put(name, GridBody::Create(std::move(content)), options);
}

absl::StatusOr<MapInfo> Catalog::PutMesh(std::string_view name, MeshSource source,
                                         PutOptions options) {
  if (absl::Status status = CheckMapName(name); !status.ok()) return status;
  const absl::StatusOr<MeshPtr> content = MeshContent::Create(std::move(source));
  if (!content.ok()) return content.status();
  std::vector<std::string> notes = (*content)->joined().notes;
  LeaveOutLinksOffMesh(**content, options.furnishings, notes);
  absl::StatusOr<MapInfo> info = Put(name, MeshBody::Create(*content), options);
  if (info.ok()) info->notes = std::move(notes);
  return info;
}

absl::StatusOr<MapInfo> Catalog::Fork(std::string_view name, std::string_view new_name,
                                      const Lifetime& lifetime, std::uint64_t min_version) {
  const absl::StatusOr<StatePtr> original = parts_->Latest(name, min_version);
  if (!original.ok()) return original.status();
  (*original)->body->PrepareForForks();
  MapState state = **original;
  state.forked_from = name;
  return parts_->Create(new_name, std::move(state), {.lifetime = lifetime});
}

absl::StatusOr<EditResult> Catalog::Apply(std::string_view name, const Edit& edit) {
  absl::Status status = CheckMapName(name);
  if (status.ok()) status = CheckEdit(edit, parts_->options);
  absl::StatusOr<EditResult> result = status.ok() ? parts_->writer.Apply(name, edit) : status;
  if (!result.ok()) ++parts_->edits_refused;
  if (result.ok() && !result->repeated_request) ++parts_->edits_applied;
  return result;
}

absl::Status Catalog::Remove(std::string_view name, std::uint64_t if_uid) {
  if (absl::Status status = CheckMapName(name); !status.ok()) return status;
  return parts_->writer.Remove(name, if_uid);
}

absl::StatusOr<std::unique_ptr<MapWatch>> Catalog::Watch(std::string_view name, WatchCursor cursor,
                                                         const Features& features) {
  if (absl::Status status = CheckMapName(name); !status.ok()) return status;
  if (cursor.uid == 0 && cursor.version != 0) {
    return absl::InvalidArgumentError("a watch's cursor needs the map's uid as well as a version");
  }
  if (cursor.version == 0 && cursor.digest != 0) {
    return absl::InvalidArgumentError("a watch's cursor needs a version as well as a digest");
  }
  MapTable::Hold entry = parts_->table.Use(name);
  absl::StatusOr<StatePtr> state = parts_->Latest(*entry, 0);
  if (state.ok() && (*state)->uid() == cursor.uid && (*state)->version() < cursor.version) {
    // Starting over must not take the watcher back behind what another replica has shown it.
    if (absl::Status status = parts_->loader.Refresh(*entry); !status.ok()) return status;
    state = parts_->Await(*entry, 0, {});
  }
  if (!state.ok()) return state.status();
  if (absl::Status status = (*state)->CheckFeatures(features); !status.ok()) return status;
  const MapState& now = **state;
  if (now.uid() != cursor.uid || now.version() < cursor.version) cursor = {.uid = now.uid()};
  if (cursor.IsAt(now.version(), now.digest())) cursor.digest = now.digest();
  return std::make_unique<MapWatch>(parts_->table, std::move(entry), cursor, features);
}

const Catalog::Options& Catalog::options() const { return parts_->options; }

IndexStatus Catalog::IndexOf(const SnapshotPtr& snapshot) const {
  return parts_->indexes.StatusOf(snapshot);
}

CatalogStats Catalog::Stats() const {
  CatalogStats stats = parts_->table.Stats();
  stats.store_kind = parts_->store->kind();
  stats.store_available = parts_->store->available();
  stats.edits_applied = parts_->edits_applied;
  stats.edits_refused = parts_->edits_refused;
  stats.loads = parts_->loader.loads();
  return stats;
}

void Catalog::Stop() { parts_->table.Stop(); }

}  // namespace wayline::server

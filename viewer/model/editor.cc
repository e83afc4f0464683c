#include "viewer/model/editor.h"

#include <fmt/core.h>

#include <random>
#include <utility>

namespace wayline::viewer {

void Editor::Update() {
  if (auto fork = fork_.Take()) {
    if (fork->ok()) {
      scratch_.emplace(connection_, (*fork)->name());
    } else {
      Fail(fork->status());
    }
  }
  if (auto applied = edit_.Take()) {
    if (applied->ok()) {
      Record(**std::move(applied));
    } else {
      Fail(applied->status());
    }
  }
  if (scratch_) {
    scratch_->Update();
    if (absl::IsNotFound(scratch_->status()) && !edit_.running()) RepaintLostScratch();
  }

  const MapCopy* target = Target();
  if (target != nullptr && target->info().uid() != history_uid_) {
    history_uid_ = target->info().uid();
    awaited_version_ = 0;
    undo_.clear();
    redo_.clear();
  }
  if (!connection_.connected()) return;
  while (!commands_.empty() && !edit_.running()) {
    if (target == nullptr) {
      if (paints_live_ || scratch_ || fork_.running() || live_.copy() == nullptr) return;
      if (commands_.front().kind == Command::Kind::kStroke) return Fork();
    } else {
      if (target->info().version() < awaited_version_) return;
      Send(*target, commands_.front());
    }
    commands_.pop_front();
  }
}

MapCopy* Editor::working_copy() {
  return scratch_ && scratch_->copy() != nullptr ? scratch_->copy() : live_.copy();
}

const MapCopy* Editor::Target() const {
  if (paints_live_) return live_.copy();
  return scratch_ ? scratch_->copy() : nullptr;
}

bool Editor::busy() const {
  const MapCopy* target = Target();
  return !commands_.empty() || edit_.running() ||
         (target != nullptr && target->info().version() < awaited_version_);
}

void Editor::SetPaintsLive(bool live) {
  if (live == paints_live_) return;
  Reset();
  paints_live_ = live;
}

void Editor::Reset() {
  // A fork that this misses runs out its lease.
  if (scratch_ && connection_.connected()) {
    connection_.background().Spawn([client = connection_.client(), name = scratch_->name()] {
      client.DeleteMap(name).IgnoreError();
    });
  }
  scratch_.reset();
  fork_ = {};
  edit_ = {};
  commands_.clear();
  undo_.clear();
  redo_.clear();
  awaited_version_ = 0;
  status_ = absl::OkStatus();
}

void Editor::Paint(const std::vector<Cell>& cells, std::uint8_t terrain) {
  status_ = absl::OkStatus();
  // Dabs made while an edit is on its way travel together.
  if (commands_.empty() || commands_.back().kind != Command::Kind::kStroke ||
      commands_.back().stroke != stroke_ || commands_.back().terrain != terrain) {
    commands_.push_back({.stroke = stroke_, .terrain = terrain});
  }
  commands_.back().cells.insert(commands_.back().cells.end(), cells.begin(), cells.end());
}

void Editor::Furnish(v1::Change change) {
  status_ = absl::OkStatus();
  commands_.push_back({.stroke = ++stroke_, .furnishing = std::move(change)});
  BeginStroke();
}

void Editor::Fork() {
  constexpr std::uint32_t kLeaseSeconds = 600;
  const std::string name =
      fmt::format("{}.scratch-{:08x}", live_.name().substr(0, 100), std::random_device()());
  fork_.Start(connection_.background(), [client = connection_.client(), of = live_.name(), name] {
    return client.ForkMap(of, name, Ephemeral(kLeaseSeconds));
  });
}

void Editor::RepaintLostScratch() {
  for (; !undo_.empty(); undo_.pop_back()) {
    const Step& step = undo_.back();
    if (step.furnishing) {
      commands_.push_front({.stroke = step.stroke, .furnishing = step.furnishing->after});
    }
    if (step.changes.empty()) continue;
    Command command{.stroke = step.stroke, .terrain = step.changes.front().after};
    for (const CellChange& change : step.changes) command.cells.push_back(change.cell);
    commands_.push_front(std::move(command));
  }
  redo_.clear();
  scratch_.reset();
}

void Editor::Send(const MapCopy& target, const Command& command) {
  Applied plan{.kind = command.kind};
  if (command.kind == Command::Kind::kStroke) {
    plan.step = {command.stroke, PlanPaint(target.data(), command.cells, command.terrain)};
    if (command.furnishing) plan.step.furnishing = FurnishingChange{.after = *command.furnishing};
    if (plan.step.empty()) return;
  } else {
    const std::vector<Step>& history = command.kind == Command::Kind::kUndo ? undo_ : redo_;
    if (history.empty()) return;
    plan.step = {history.back().stroke, PlanReversal(target.data(), history.back().changes),
                 history.back().furnishing};
  }
  if (const MeshData* mesh = target.mesh()) {
    std::optional<FurnishingChange>& furnishing = plan.step.furnishing;
    if (!furnishing) return;
    furnishing = plan.kind == Command::Kind::kStroke ? PlanFurnishing(*mesh, furnishing->after)
                                                     : PlanReversal(*mesh, *furnishing);
    edit_.Start(connection_.background(), [client = connection_.client(), map = target.info(),
                                           plan] { return Commit(client, map, plan); });
    return;
  }
  MapData map{.info = target.info()};  // The cells are not needed.
  if (plan.step.furnishing) map.links = target.data().links;
  edit_.Start(connection_.background(),
              [client = connection_.client(), map = std::move(map),
               plan = std::move(plan)]() mutable { return Apply(client, map, std::move(plan)); });
}

absl::StatusOr<Editor::Applied> Editor::Apply(const Client& client, const MapData& map,
                                              Applied plan) {
  const auto obstacles = client.ListObstacles(map.info.name());
  if (!obstacles.ok()) return obstacles.status();
  Step& step = plan.step;
  DropCovered(step.changes, *obstacles);
  if (step.furnishing) {
    step.furnishing = plan.kind == Command::Kind::kStroke
                          ? PlanFurnishing(map, *obstacles, step.furnishing->after)
                          : PlanReversal(map, *obstacles, *step.furnishing);
  }
  return Commit(client, map.info, std::move(plan));
}

absl::StatusOr<Editor::Applied> Editor::Commit(const Client& client, const v1::MapInfo& map,
                                               Applied plan) {
  const Step& step = plan.step;
  if (step.empty()) return plan;
  v1::EditMapRequest edit = ToEdit(map, step.changes);
  if (step.furnishing) *edit.add_changes() = step.furnishing->after;
  const auto reply = client.EditMap(std::move(edit));
  if (!reply.ok()) return reply.status();
  plan.version = reply->version();
  return plan;
}

void Editor::Record(Applied applied) {
  awaited_version_ = applied.version;
  status_ = absl::OkStatus();
  if (applied.kind != Command::Kind::kStroke) {
    const bool undone = applied.kind == Command::Kind::kUndo;
    std::vector<Step>& from = undone ? undo_ : redo_;
    if (from.empty()) return;  // The map was made again meanwhile.
    from.pop_back();
    (undone ? redo_ : undo_).push_back(std::move(applied.step));
    return;
  }
  const CellChanges& changes = applied.step.changes;
  if (applied.step.empty()) return;
  redo_.clear();
  if (undo_.empty() || undo_.back().stroke != applied.step.stroke) {
    undo_.push_back({.stroke = applied.step.stroke, .furnishing = applied.step.furnishing});
  }
  undo_.back().changes.insert(undo_.back().changes.end(), changes.begin(), changes.end());
}

void Editor::Fail(absl::Status status) {
  status_ = std::move(status);
  commands_.clear();
}

}  // namespace wayline::viewer

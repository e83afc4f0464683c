#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "viewer/model/brush.h"
#include "viewer/model/furnishing.h"
#include "viewer/model/live_map.h"

namespace wayline::viewer {

// Paints and furnishes a map, with undo. Unless told to paint the live map, it paints a scratch
// fork: an ephemeral map made by the first stroke, and made again with its strokes if the server
// loses it.
class Editor {
 public:
  Editor(const Connection& connection, LiveMap& live) : connection_(connection), live_(live) {}
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor() { Reset(); }

  void Update();

  // The map with the user's strokes in it. Null if there is no map.
  MapCopy* working_copy();
  bool has_scratch() const { return scratch_ && scratch_->copy() != nullptr; }

  // Changing it resets the editor.
  void SetPaintsLive(bool live);
  bool paints_live() const { return paints_live_; }
  // Removes the scratch fork and forgets the history.
  void Reset();

  // A stroke is one step of undo. Commands apply in order, as the server takes them.
  void BeginStroke() { ++stroke_; }
  void Paint(const std::vector<Cell>& cells, std::uint8_t terrain);
  // Places or removes a link or an obstacle, as a stroke of its own.
  void Furnish(v1::Change change);
  void Undo() { commands_.push_back({.kind = Command::Kind::kUndo}); }
  void Redo() { commands_.push_back({.kind = Command::Kind::kRedo}); }

  int undo_steps() const { return static_cast<int>(undo_.size()); }
  int redo_steps() const { return static_cast<int>(redo_.size()); }
  // Some command has yet to show in the working copy.
  bool busy() const;
  // Why the last commands were dropped, if they were.
  const absl::Status& status() const { return status_; }

 private:
  struct Command {
    enum class Kind { kStroke, kUndo, kRedo };

    Kind kind = Kind::kStroke;
    int stroke = 0;
    std::vector<Cell> cells;
    std::uint8_t terrain = 0;
    std::optional<v1::Change> furnishing;
  };

  struct Step {
    bool empty() const { return changes.empty() && !furnishing; }

    int stroke = 0;
    CellChanges changes;
    std::optional<FurnishingChange> furnishing;
  };

  struct Applied {
    Command::Kind kind;
    Step step;
    std::uint64_t version = 0;  // 0 if nothing changed.
  };

  // Null until it can be painted.
  const MapCopy* Target() const;
  void Fork();
  void RepaintLostScratch();
  void Send(const MapCopy& target, const Command& command);
  // Blocks. The plan's furnishing is the one wanted, or for undo and redo the one to reverse.
  static absl::StatusOr<Applied> Apply(const Client& client, const MapData& map, Applied plan);
  // Blocks. Makes the plan's changes as they stand.
  static absl::StatusOr<Applied> Commit(const Client& client, const v1::MapInfo& map, Applied plan);
  void Record(Applied applied);
  void Fail(absl::Status status);

  const Connection& connection_;
  LiveMap& live_;
  bool paints_live_ = false;

  Job<absl::StatusOr<v1::MapInfo>> fork_;
  std::optional<LiveMap> scratch_;

  int stroke_ = 0;
  std::deque<Command> commands_;
  Job<absl::StatusOr<Applied>> edit_;
  // The next command is planned on the copy, so that must first show the last one.
  std::uint64_t awaited_version_ = 0;
  std::uint64_t history_uid_ = 0;
  std::vector<Step> undo_;
  std::vector<Step> redo_;
  absl::Status status_;
};

}  // namespace wayline::viewer

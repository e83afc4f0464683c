#pragma once

#include <optional>
#include <string>

#include "client/studies/arcade/live_arcade.h"
#include "viewer/model/connection.h"
#include "viewer/model/map_copy.h"

namespace wayline::viewer {

// The arcade game, on an ephemeral map of its own.
class ArcadeModel {
 public:
  struct Settings {
    int ghosts = 2;
    std::string ghost_chart = "ghost";  // A shipped chart's name, or a file.

    friend bool operator==(const Settings&, const Settings&) = default;
  };

  explicit ArcadeModel(const Connection& connection) : connection_(connection) {}
  ArcadeModel(const ArcadeModel&) = delete;
  ArcadeModel& operator=(const ArcadeModel&) = delete;
  ~ArcadeModel() { Restart(); }

  // Sets a game up once `wanted`, and again when the settings change. Pauses it when not wanted.
  void Update(bool wanted);
  // Also reads the charts again.
  void Restart();
  // Also resumes the game.
  void Press(studies::Direction key);

  bool loading() const { return !game_ && status_.ok(); }
  const absl::Status& status() const { return status_; }
  // Both are null until a game is set up.
  MapCopy* map() { return map_ ? &*map_ : nullptr; }
  const studies::World* world() const { return game_ ? &game_->world() : nullptr; }

  Settings settings;
  float ghost_period_seconds = 0.3F;
  bool running = false;

 private:
  void Begin(const absl::StatusOr<studies::LevelPtr>& level);

  const Connection& connection_;
  Settings applied_;
  int epoch_ = 0;
  double updated_at_ = 0;

  Job<absl::StatusOr<studies::LevelPtr>> job_;
  absl::Status status_;
  std::optional<MapCopy> map_;
  std::optional<studies::LiveArcade> game_;
};

}  // namespace wayline::viewer

#include "viewer/model/arcade_model.h"

#include <chrono>
#include <random>
#include <utility>

namespace wayline::viewer {
namespace {

studies::GameTime ToGameTime(double seconds) {
  return std::chrono::round<studies::GameTime>(std::chrono::duration<double>(seconds));
}

}  // namespace

void ArcadeModel::Update(bool wanted) {
  const double elapsed = connection_.now() - std::exchange(updated_at_, connection_.now());
  // A restarted server has lost the maze.
  if (settings != applied_ || epoch_ != connection_.epoch()) Restart();
  if (const auto level = job_.Take()) Begin(*level);
  if (wanted && loading() && !job_.running() && connection_.connected()) {
    job_.Start(connection_.background(), [client = connection_.client(), settings = settings] {
      return studies::LoadLevel(
          client, {.ghosts = settings.ghosts, .ghost_charts = {settings.ghost_chart}});
    });
  }
  if (!game_) return;
  if (!wanted || !status_.ok() || game_->world().state != studies::GameState::kPlaying) {
    running = false;
  }
  if (!running) return;
  game_->game().set_ghost_period(ToGameTime(ghost_period_seconds));
  status_ = game_->Advance(ToGameTime(elapsed));
}

void ArcadeModel::Begin(const absl::StatusOr<studies::LevelPtr>& level) {
  status_ = level.status();
  if (!level.ok()) return;
  auto game =
      studies::ArcadeGame::Start(*level, ToGameTime(ghost_period_seconds), std::random_device()());
  status_ = game.status();
  if (!game.ok()) return;
  map_.emplace((*level)->board->map());
  game_.emplace(connection_.client(), *std::move(game));
}

void ArcadeModel::Restart() {
  applied_ = settings;
  epoch_ = connection_.epoch();
  job_.Discard(connection_.background());
  status_ = absl::OkStatus();
  running = false;
  map_.reset();
  if (!game_) return;
  // The last holder of a level deletes its map, and waits for the server.
  studies::LevelPtr level = game_->world().level;
  game_.reset();
  connection_.background().Spawn([level = std::move(level)] {});
}

void ArcadeModel::Press(studies::Direction key) {
  if (!game_) return;
  game_->game().PressKey(key);
  running = true;
}

}  // namespace wayline::viewer

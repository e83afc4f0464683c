#pragma once

#include <optional>

#include "client/studies/arcade/game.h"

namespace wayline::studies {

// Plays one game against a clock that the caller reads, without ever waiting for the server.
//
//   LiveArcade arcade(client, *ArcadeGame::Start(*LoadLevel(client, {}), 300ms, seed));
//   Each frame: arcade.game().PressKey(...); arcade.Advance(frame_time); Draw(arcade.world());
class LiveArcade {
 public:
  LiveArcade(Client client, ArcadeGame game) : client_(std::move(client)), game_(std::move(game)) {}

  ArcadeGame& game() { return game_; }
  const World& world() const { return game_.world(); }

  // Runs the ticks that `elapsed` more time makes due. A tick that needs the service ends in a
  // later call. After a stall the game resumes without racing to catch up. To pause, do not call
  // it. After a failure it returns that failure for good.
  absl::Status Advance(GameTime elapsed);
  // A tick is waiting for the service.
  bool waiting() const { return pending_.has_value(); }

 private:
  Client client_;
  ArcadeGame game_;
  GameTime owed_{0};
  std::optional<PendingBatch> pending_;
  absl::Status status_;
};

}  // namespace wayline::studies

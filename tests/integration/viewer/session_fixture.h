// The viewer's model against a real server, with no window.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <thread>

#include "tests/support/server_process.h"
#include "viewer/model/session.h"

namespace wayline::viewer {

class ViewerSession : public testing::Test {
 protected:
  ViewerSession() {
    server_.PutMap("room", {".....",  //
                            ".....",  //
                            "....."});
    session_.emplace(background_, server_.Connect(), "");
  }

  void SetUp() override {
    ASSERT_TRUE(Until([&] { return session_->connection().connected() && live() != nullptr; }));
    form().diagonal = v1::DIAGONAL_NONE;
    form().start = Cell{0, 0};
    form().goals = {{4, 0}};
  }

  // Runs frames until `condition` holds. The model's clock runs fast, which shortens its pauses.
  bool Until(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (std::chrono::steady_clock::now() < deadline) {
      session_->Update(now_ += 0.02, interests_);
      if (condition()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return false;
  }

  bool UntilCost(double cost, int contender = 0) {
    return Until([&] {
      const v1::Result* result = map().query.ResultOf(contender);
      return !map().editor.busy() && !map().query.busy() && result != nullptr &&
             result->path().cost() == cost;
    });
  }

  OpenMap& map() { return session_->map(); }
  QueryForm& form() { return map().query.form; }
  const MapCopy* live() { return map().live.copy(); }

  std::uint8_t IdOf(const std::string& symbol) {
    return TerrainIdOf(map().editor.working_copy()->info().layout(), symbol);
  }

  void Stroke(Cell from, Cell to, const std::string& symbol = "#") {
    map().editor.BeginStroke();
    for (const Cell cell : BrushCells(from, to, 1)) map().editor.Paint({cell}, IdOf(symbol));
  }

  void GameBlocks(Cell cell) {
    v1::EditMapRequest edit;
    edit.set_name("room");
    AddPaint(edit, {cell.x, cell.y}, "#");
    ASSERT_TRUE(game_.EditMap(edit).ok());
  }

  void GameAsks(const std::string& seeker, const std::string& algorithm, Cell goal = {4, 2}) {
    v1::Batch batch;
    AddPath(AddGroup(batch, "room", algorithm), {0, 2}, goal).set_seeker(seeker);
    ASSERT_TRUE(StatusOf(game_.Answer(batch).at(0)).ok());
  }

  void Open(const std::string& name) {
    session_->Open(name);
    ASSERT_TRUE(Until([&] { return live() != nullptr; }));
  }

  test::ServerProcess server_;
  Client game_ = server_.Connect();
  Background background_;
  std::optional<Session> session_;
  Interests interests_{.query = true};
  double now_ = 0;
};

}  // namespace wayline::viewer

#include "tests/integration/cluster/cluster.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <map>
#include <thread>

#include "tests/support/eventually.h"
#include "tests/support/postgres_cluster.h"
#include "tests/support/server_process.h"
#include "tests/support/unused_port.h"

namespace wayline::test {
namespace {

constexpr int kLength = 4000;

// A game that turns the cells of a one-row map into swamp of cost 2, one by one from the left. So
// version v has v - 1 of them, and what a path costs tells whether it is right for its version.
class Game {
 public:
  Game(const Client& client, std::string map) : client_(client), map_(std::move(map)) {
    EXPECT_TRUE(PutRows(client, map_, {std::string(kLength + 1, '.')}, {{'~', 2}}).ok());
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        Edit();
        Query();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
    });
  }

  void Stop() { thread_ = {}; }
  const std::string& map() const { return map_; }

  std::atomic<int> acknowledged = 0;
  std::atomic<int> failed_edits = 0;
  std::atomic<int> answers = 0;

 private:
  // A failed edit is tried again under the same request id.
  void Edit() {
    const int number = acknowledged + 1;
    if (number > kLength) return;
    v1::EditMapRequest edit;
    edit.set_name(map_);
    edit.set_request_id(std::to_string(number));
    AddPaint(edit, {number, 0}, "~");
    const auto reply = client_.EditMap(edit);
    if (reply.ok()) {
      EXPECT_EQ(reply->version(), number + 1);
      ++acknowledged;
    } else {
      EXPECT_TRUE(absl::IsUnavailable(reply.status())) << reply.status();
      ++failed_edits;
    }
  }

  void Query() {
    v1::Batch batch;
    v1::Group& group = AddGroup(batch, map_);
    group.set_min_version(acknowledged + 1);
    for (int i = 0; i < 20; ++i) AddPath(group, {0, 0}, {kLength - i, 0});
    const Results results = client_.Answer(batch);
    ASSERT_EQ(results.size(), 20);
    for (int i = 0; i < 20; ++i) {
      const v1::Result& result = results[i];
      if (result.has_error()) {
        EXPECT_THAT(result.error().reason(), ::testing::AnyOf("unavailable", "version"))
            << result.error().message();
        continue;
      }
      EXPECT_GE(result.map_version(), group.min_version());
      const int length = kLength - i;
      EXPECT_EQ(result.path().cost(), length + std::min<int>(length, result.map_version() - 1));
      ++answers;
    }
  }

  Client client_;
  std::string map_;
  std::jthread thread_;
};

void ExpectEachToGrow(const std::vector<std::unique_ptr<Game>>& games,
                      std::atomic<int> Game::*count, const char* when) {
  for (const auto& game : games) {
    const int before = *game.*count;
    EXPECT_TRUE(Eventually([&] { return *game.*count >= before + 3; })) << game->map() << when;
  }
}

TEST(Cluster, LosesNoEditAndGivesNoWrongPathWhenAReplicaDiesAndTheDatabaseRestarts) {
  Cluster cluster;
  const std::map<std::string, Client> routes = RoutesToEach(cluster.Connect());
  ASSERT_EQ(routes.size(), 3);
  std::vector<std::unique_ptr<Game>> games;
  for (const auto& [instance, route] : routes) {
    games.push_back(std::make_unique<Game>(route, "world-" + instance));
    ASSERT_TRUE(PutRows(route, "match-" + instance, {"..."}, {}, Ephemeral()).ok());
  }
  ExpectEachToGrow(games, &Game::acknowledged, " at first");

  const auto& [victim, victims_route] = *routes.begin();
  cluster.replicas.at(victim)->Kill();
  ExpectEachToGrow(games, &Game::acknowledged, " with a replica dead");
  for (const auto& [instance, route] : routes) {
    const absl::Status status = route.FindPath("match-" + instance, {0, 0}, {2, 0}).status();
    EXPECT_EQ(status.code(),
              instance == victim ? absl::StatusCode::kNotFound : absl::StatusCode::kOk);
  }

  PostgresCluster::Get().Stop();
  for (const auto& game : games) EXPECT_TRUE(Eventually([&] { return game->failed_edits > 0; }));
  ExpectEachToGrow(games, &Game::answers, " with the database away");
  PostgresCluster::Get().Start();
  ExpectEachToGrow(games, &Game::acknowledged, " with the database back");
  for (const auto& game : games) game->Stop();

  const std::string refuge = InstanceOf(victims_route);
  cluster.replicas.at(victim)->Restart();
  EXPECT_EQ(RoutesToEach(cluster.Connect().WithRoute("other")).size(), 3);
  EXPECT_EQ(InstanceOf(victims_route), refuge) << "a match moved twice";

  // The restarted replica has only the database to go by.
  const Client fresh = cluster.replicas.at(victim)->Connect();
  for (const auto& game : games) {
    EXPECT_EQ(fresh.FindPath(game->map(), {0, 0}, {game->acknowledged, 0}).value().cost(),
              2 * game->acknowledged);
  }
}

TEST(Cluster, OneCommandStartsItAndSigtermEndsIt) {
  const std::string port = std::to_string(UnusedPort());
  // The outer shell keeps pg_virtualenv alive to clean up if this test is killed.
  ChildProcess script({"sh", "-c", R"("$0" "$1"; exit)", DeployFile("cluster.sh"), port},
                      {fmt::format("PGPORT={}", UnusedPort())});
  std::string line;
  while (!line.starts_with("ready on")) line = script.ReadLine();
  const Client client = ServerProcess::Connect({.address = "127.0.0.1:" + port});
  for (const auto& [instance, route] : RoutesToEach(client)) {
    EXPECT_TRUE(route.FindPath("maze", {1, 1}, {39, 19}).value_or(v1::PathAnswer()).optimal());
  }
  kill(std::stoi(line.substr(line.rfind(' '))), SIGTERM);
  EXPECT_EQ(script.Wait().exit_status, 0);
}

}  // namespace
}  // namespace wayline::test

#include "client/studies/arcade/arcade_study.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace wayline::studies {
namespace {

using Seconds = std::chrono::duration<double>;

// A game asks at most one query for each character, so this bounds a batch.
constexpr std::size_t kMostCharactersAtOnce = 4096;

// Plays many games at once. Each runs on by itself until it needs the service; then one batch
// answers them all.
class Tournament {
 public:
  Tournament(const Client& client, const LevelPtr& level, const ArcadeOptions& options)
      : client_(client),
        level_(level),
        options_(options),
        flood_(*level->board),
        time_limit_(options.time_limit_s > 0 ? options.time_limit_s
                                             : std::max(60, 2 * level->apples.total())) {
    const std::set<double> periods(options.ghost_periods_s.begin(), options.ghost_periods_s.end());
    for (const PlayerType& player : kPlayerTypes) {
      for (const double period : periods) rows_.push_back({player, period});
    }
  }

  absl::StatusOr<std::vector<ArcadeRow>> Run(const ProgressCallback& progress) {
    const std::int64_t all_games = std::ssize(rows_) * options_.games;
    const std::size_t most_at_once = kMostCharactersAtOnce / (level_->ghosts.size() + 1);
    for (std::int64_t begun = 0; begun < all_games || !matches_.empty();) {
      for (; begun < all_games && matches_.size() < most_at_once; ++begun) {
        if (absl::Status status = Begin(begun); !status.ok()) return status;
      }
      const auto report = [&] { progress(games_played_ / static_cast<double>(all_games)); };
      if (absl::Status status = PlayRound(report); !status.ok()) return status;
    }
    return std::move(rows_);
  }

 private:
  struct Match {
    ArcadeGame game;
    SimulatedPlayer player;
    ArcadeRow* row;
    int queries = 0;  // In the batch under way.
    double played = 0;
  };

  absl::Status Begin(std::int64_t number) {
    ArcadeRow& row = rows_[number % std::ssize(rows_)];
    const std::uint64_t seed = Random(options_.seed, number / std::ssize(rows_)).Next();
    absl::StatusOr<ArcadeGame> game =
        ArcadeGame::Start(level_, std::chrono::round<GameTime>(Seconds(row.ghost_period_s)), seed);
    if (!game.ok()) return game.status();
    matches_.push_back({*std::move(game), SimulatedPlayer(row.player, seed), &row});
    return absl::OkStatus();
  }

  absl::Status PlayRound(const std::function<void()>& report) {
    v1::Group group = StepGroup(*level_);
    for (Match& match : matches_) {
      if (absl::Status status = PlayUntilItAsks(match, group); !status.ok()) return status;
      CountProgress(match);
      report();
    }
    std::erase_if(matches_, [](const Match& match) { return match.queries == 0; });
    if (matches_.empty()) return absl::OkStatus();

    const Results results = client_.Answer(std::move(group));
    std::span<const v1::Result> rest = results;
    for (Match& match : matches_) {
      absl::Status status = match.game.EndTick(rest.first(match.queries));
      if (!status.ok()) return status;
      rest = rest.subspan(match.queries);
    }
    return absl::OkStatus();
  }

  // Or until it ends, when it is scored and has no queries.
  absl::Status PlayUntilItAsks(Match& match, v1::Group& group) {
    const World& world = match.game.world();
    const int asked_before = group.queries_size();
    match.queries = 0;
    while (world.state == GameState::kPlaying && world.time < time_limit_) {
      match.player.Play(match.game, flood_);
      absl::Status status = match.game.BeginTick(group);
      match.queries = group.queries_size() - asked_before;
      if (!status.ok() || match.queries > 0) return status;
      if (status = match.game.EndTick({}); !status.ok()) return status;
    }
    ++match.row->games;
    match.row->wins += world.state == GameState::kWon ? 1 : 0;
    match.row->timeouts += world.state == GameState::kPlaying ? 1 : 0;
    match.row->seconds.Add(Seconds(world.time).count());
    match.row->score.Add(world.score());
    return absl::OkStatus();
  }

  // An unfinished game counts by the share of its apples that are eaten.
  void CountProgress(Match& match) {
    const Pickups& apples = match.game.world().apples;
    const double played = match.queries == 0 ? 1 : 1 - 1.0 * apples.left() / apples.total();
    games_played_ += played - std::exchange(match.played, played);
  }

  const Client& client_;
  const LevelPtr& level_;
  const ArcadeOptions& options_;
  Flood flood_;
  Seconds time_limit_;
  std::vector<ArcadeRow> rows_;
  std::vector<Match> matches_;
  double games_played_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<ArcadeRow>> RunArcadeStudy(const Client& client, const LevelPtr& level,
                                                      const ArcadeOptions& options,
                                                      const ProgressCallback& progress) {
  return Tournament(client, level, options).Run(progress);
}

std::optional<double> PeriodForWinRate(std::span<const ArcadeRow> rows, double wanted) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double miss = rows[i].win_rate() - wanted;
    if (miss == 0) return rows[i].ghost_period_s;
    const double next_miss = i + 1 < rows.size() ? rows[i + 1].win_rate() - wanted : 0;
    if (miss * next_miss < 0) {
      return std::lerp(rows[i].ghost_period_s, rows[i + 1].ghost_period_s,
                       miss / (miss - next_miss));
    }
  }
  return std::nullopt;
}

}  // namespace wayline::studies

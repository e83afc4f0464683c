#include <fmt/core.h>

#include <algorithm>

#include "client/studies/arcade/arcade_study.h"

namespace wayline::studies {
namespace {

using PlayerRows = std::span<const ArcadeRow>;

std::vector<PlayerRows> SplitByPlayer(std::span<const ArcadeRow> rows) {
  std::vector<PlayerRows> players;
  while (!rows.empty()) {
    const auto count = std::ranges::count(rows, rows.front().player.name,
                                          [](const ArcadeRow& row) { return row.player.name; });
    players.push_back(rows.first(count));
    rows = rows.subspan(count);
  }
  return players;
}

Table ArcadeTable(const std::vector<PlayerRows>& players, double wanted) {
  Table table({{"player", "Player"},
               {"ghost_period_s", "Ghost period, s", 2},
               {"games", "Games"},
               {"wins", "Wins"},
               {"win_rate", "Win rate", 3},
               {"win_rate_low", "95% from", 3},
               {"win_rate_high", "to", 3},
               {"seconds_mean", "Length, s", 1},
               {"seconds_low", ""},
               {"seconds_high", ""},
               {"score_mean", "Score", 0},
               {"timeouts", "Timeouts"},
               {"recommended_period_s", ""}});
  for (const PlayerRows rows : players) {
    for (const ArcadeRow& row : rows) {
      const Interval rate = RateInterval(row.wins, row.games);
      const Interval length = row.seconds.MeanInterval();
      table.AddRow({std::string(row.player.name), row.ghost_period_s, row.games, row.wins,
                    row.win_rate(), rate.low, rate.high, row.seconds.mean(), length.low,
                    length.high, row.score.mean(), row.timeouts,
                    PeriodForWinRate(rows, wanted).value_or(kNoValue)});
    }
  }
  return table;
}

Figure ArcadeFigure(const Level& level, const std::vector<PlayerRows>& players, double wanted) {
  const Axis period = {"ghost period, s"};
  LineChart wins = {"Win rate", period, {.label = "share of games won", .min = 0, .max = 1}};
  LineChart length = {"Game length", period, {.label = "seconds", .min = 0}};
  wins.reference_y = wanted;
  for (const PlayerRows rows : players) {
    wins.series.push_back({std::string(rows.front().player.name)});
    length.series.push_back(wins.series.back());
    for (const ArcadeRow& row : rows) {
      wins.series.back().points.push_back(
          {row.ghost_period_s, row.win_rate(), RateInterval(row.wins, row.games)});
      length.series.back().points.push_back(
          {row.ghost_period_s, row.seconds.mean(), row.seconds.MeanInterval()});
    }
  }
  return {fmt::format("Arcade with {} apples and {} ghosts: means and 95% intervals",
                      level.apples.total(), level.ghosts.size()),
          {wins, length}};
}

std::string PeriodAdvice(PlayerRows rows, double wanted) {
  if (const std::optional<double> period = PeriodForWinRate(rows, wanted)) {
    return fmt::format("{:.2f} s", *period);
  }
  const bool too_hard = rows.front().win_rate() < wanted;
  const ArcadeRow& end = too_hard ? rows.back() : rows.front();
  return fmt::format("none of these; at {:g} s the rate is {:.0f}%, so try a {} --period",
                     end.ghost_period_s, 100 * end.win_rate(), too_hard ? "longer" : "shorter");
}

}  // namespace

Report ReportArcade(const Level& level, std::span<const ArcadeRow> rows, double wanted_win_rate) {
  const std::vector<PlayerRows> players = SplitByPlayer(rows);
  std::string advice =
      fmt::format("Recommended ghost period for a win rate of {:g}%:\n", 100 * wanted_win_rate);
  for (const PlayerRows own : players) {
    advice +=
        fmt::format("  {:<10} {}\n", own.front().player.name, PeriodAdvice(own, wanted_win_rate));
  }
  return {ArcadeTable(players, wanted_win_rate), ArcadeFigure(level, players, wanted_win_rate),
          advice};
}

}  // namespace wayline::studies

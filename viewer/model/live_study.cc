#include "viewer/model/live_study.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

#include "client/studies/chase/chase_simulation.h"
#include "client/studies/steer/steer_simulation.h"
#include "client/studies/tour/live_tour.h"
#include "viewer/model/describe.h"

namespace wayline::viewer {
namespace {

using StudyOr = absl::StatusOr<std::unique_ptr<LiveStudy>>;

Point PointOf(studies::Vector vector) { return {vector.x, vector.y}; }
StudyFrame::Circle CircleOf(const studies::Body& body) {
  return {PointOf(body.position), body.radius};
}

class ChaseStudy : public LiveStudy {
 public:
  static StudyOr Create(const Client& client, const std::string& map,
                        const StudySettings& settings) {
    const auto board = studies::ReadBoard(client, map);
    if (!board.ok()) return board.status();
    const auto seed = static_cast<std::uint64_t>(settings.seed);
    auto courses = studies::PlanCourses(client, **board, {.runs = 1, .seed = seed});
    if (!courses.ok()) return courses.status();
    std::vector<studies::Variant> variants;
    variants.reserve(settings.chasers.size());
    for (const std::string& algorithm : settings.chasers) {
      studies::Variant& variant = variants.emplace_back(studies::Variant{algorithm});
      const bool can_lead = algorithm == "auto" || algorithm == "aco" || algorithm == "pso";
      if (settings.lead && can_lead) variant.params["lead"] = "1";
    }
    auto simulation = std::make_unique<studies::ChaseSimulation>(
        client, *board, std::move(variants), *std::move(courses), studies::ChaseRules{}, seed);
    for (std::size_t i = 0; i < settings.chasers.size(); ++i) {
      if (settings.chasers[i] == "aco") simulation->SetColony(i, settings.colony);
    }
    return std::make_unique<ChaseStudy>(std::move(simulation));
  }

  explicit ChaseStudy(std::unique_ptr<studies::ChaseSimulation> simulation)
      : simulation_(std::move(simulation)) {}

  const MapData& map() const override { return simulation_->board().map(); }
  double tick_seconds() const override { return studies::ChaseSimulation::kTickSeconds; }
  bool done() const override { return simulation_->done(); }
  absl::Status Tick() override { return simulation_->Step(); }

  StudyFrame Frame() const override {
    StudyFrame frame{.seconds = simulation_->seconds(), .done = done()};
    frame.patrol = CentersOf(simulation_->courses().front().patrol);
    const auto time = [](double us) { return std::isnan(us) ? "-" : FormatDuration(us * 1000); };
    for (const studies::Chase& chase : simulation_->chases()) {
      frame.runners.push_back(
          {.name = simulation_->variants()[chase.variant].Label(),
           .seeker = chase.seeker_id,
           .body = {CenterOf(chase.seeker())},
           .target = CenterOf(chase.target),
           .route = CentersOf(chase.route),
           .plan = CentersOf(
               std::span(chase.plan).subspan(std::min(chase.plan_step, chase.plan.size()))),
           .state = chase.caught ? "caught it"
                    : chase.over ? "out of time"
                                 : "chasing",
           .distance = chase.walked,
           .facts = {{"First plan", time(chase.first_us)},
                     {"Mean replan", time(chase.replan_us.mean())}}});
    }
    return frame;
  }

 private:
  std::unique_ptr<studies::ChaseSimulation> simulation_;
};

class SteerStudy : public LiveStudy {
 public:
  static StudyOr Create(const Client& client, const StudySettings& settings) {
    auto simulation = studies::SteerSimulation::Create(
        client,
        {.arena = settings.arena, .runs = 1, .seed = static_cast<std::uint64_t>(settings.seed)});
    if (!simulation.ok()) return simulation.status();
    return std::make_unique<SteerStudy>(*std::move(simulation));
  }

  explicit SteerStudy(std::unique_ptr<studies::SteerSimulation> simulation)
      : simulation_(std::move(simulation)) {}

  const MapData& map() const override { return simulation_->board().map(); }
  double tick_seconds() const override { return studies::SteerSimulation::kTickSeconds; }
  bool done() const override { return simulation_->done(); }
  absl::Status Tick() override { return simulation_->Step(); }

  StudyFrame Frame() const override {
    const studies::Drive& drive = simulation_->drives().front();
    StudyFrame frame{.seconds = simulation_->seconds(), .done = done()};
    StudyFrame::Runner& car = frame.runners.emplace_back(
        StudyFrame::Runner{.name = "potential-field",
                           .seeker = drive.seeker_id,
                           .body = CircleOf(drive.car.body()),
                           .target = PointOf(drive.goal),
                           .heading = PointOf(drive.heading),
                           .state = StateOf(drive),
                           .distance = drive.distance,
                           .facts = {{"Goals left", FormatCount(drive.goals.size())},
                                     {"Local minima", FormatCount(drive.local_minima)},
                                     {"Collisions", FormatCount(drive.collisions)}}});
    for (const studies::Vector point : drive.route) car.route.push_back(PointOf(point));
    for (const studies::Vector goal : drive.goals) frame.pickups.push_back(PointOf(goal));
    for (const studies::Body& mover : drive.movers) frame.movers.push_back(CircleOf(mover));
    for (const studies::Body& fixture : simulation_->arena().fixtures) {
      frame.fixtures.push_back(CircleOf(fixture));
    }
    return frame;
  }

 private:
  static const char* StateOf(const studies::Drive& drive) {
    if (drive.over) return drive.finished ? "finished" : "out of time";
    if (drive.escaping) return "escaping";
    return drive.brake ? "braking" : "driving";
  }

  std::unique_ptr<studies::SteerSimulation> simulation_;
};

class TourStudy : public LiveStudy {
 public:
  static StudyOr Create(const Client& client, const std::string& map,
                        const StudySettings& settings) {
    constexpr int kMaxCoins = 5'000;
    auto tour = studies::LiveTour::Create(
        client, {.map = map, .coins = settings.coins, .variant = {settings.tour_algorithm}});
    if (!tour.ok()) return tour.status();
    if (const int coins = tour->tour().coins().total(); coins > kMaxCoins) {
      return absl::InvalidArgumentError(
          fmt::format("this map has {} coins, and a live tour takes up to {}; choose a rarer "
                      "symbol or a smaller map",
                      FormatCount(coins), FormatCount(kMaxCoins)));
    }
    return std::make_unique<TourStudy>(*std::move(tour), settings.tour_algorithm);
  }

  TourStudy(studies::LiveTour tour, std::string algorithm)
      : tour_(std::move(tour)), algorithm_(std::move(algorithm)), route_{tour_.tour().position()} {}

  const MapData& map() const override { return tour_.board().map(); }
  double tick_seconds() const override { return 0.08; }
  bool done() const override { return tour_.tour().done(); }

  absl::Status Tick() override {
    absl::Status status = tour_.Step();
    while (status.ok() && tour_.planning()) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      status = tour_.Step();
    }
    if (tour_.tour().position() != route_.back()) route_.push_back(tour_.tour().position());
    ++ticks_;
    return status;
  }

  StudyFrame Frame() const override {
    const studies::CoinTour& tour = tour_.tour();
    return {
        .runners = {{.name = algorithm_,
                     .body = {CenterOf(tour.position())},
                     .target = CenterOf(tour_.target()),
                     .route = CentersOf(route_),
                     .plan = CentersOf(tour_.path()),
                     .state = done() ? "finished" : "collecting",
                     .distance = static_cast<double>(tour.moves()),
                     .facts = {{"Coins left", FormatCount(tour.coins().left())},
                               {"Out of reach", FormatCount(tour_.unreachable_coins().size())},
                               {"Last search", FormatCount(tour_.explored().size()) + " cells"}}}},
        .pickups = CentersOf(tour.coins().Remaining()),
        .explored = tour_.explored(),
        .seconds = ticks_ * tick_seconds(),
        .done = done()};
  }

 private:
  studies::LiveTour tour_;
  std::string algorithm_;
  std::vector<Cell> route_;
  int ticks_ = 0;
};

}  // namespace

StudyOr LiveStudy::Create(const Client& client, const std::string& map,
                          const StudySettings& settings) {
  if (settings.kind == StudySettings::Kind::kSteer) return SteerStudy::Create(client, settings);
  if (map.empty()) return absl::FailedPreconditionError("this study needs a map on the server");
  const absl::StatusOr<v1::MapInfo> info = client.GetMap(map);
  if (!info.ok()) return info.status();
  if (IsHex(info->layout().topology()) || FloorCount(info->layout()) > 1) {
    return absl::FailedPreconditionError("this study needs a map of squares on one floor");
  }
  const Client on_foot = client.WithFeatures({});  // The studies' units take no links.
  if (settings.kind == StudySettings::Kind::kTour) return TourStudy::Create(on_foot, map, settings);
  return ChaseStudy::Create(on_foot, map, settings);
}

}  // namespace wayline::viewer

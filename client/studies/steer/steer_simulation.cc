#include "client/studies/steer/steer_simulation.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace wayline::studies {
namespace {

constexpr double kSensorRange = 5;
constexpr double kGoalRadius = 0.4;
constexpr double kRoutePointSpacing = 0.25;
constexpr double kMoverShyness = 0.2;  // The gap to the car at which a mover turns away.

void SetVector(v1::Vector2* message, Vector vector) {
  message->set_x(vector.x);
  message->set_y(vector.y);
}

void SetDisc(v1::Disc* message, const Body& body) {
  SetVector(message->mutable_position(), body.position);
  SetVector(message->mutable_velocity_cells_per_second(), body.velocity);
  message->set_radius_cells(body.radius);
}

}  // namespace

absl::StatusOr<std::unique_ptr<SteerSimulation>> SteerSimulation::Create(
    const Client& client, const SteerOptions& options) {
  absl::StatusOr<Arena> arena = Arena::Named(options.arena);
  if (!arena.ok()) return arena.status();
  absl::StatusOr<BoardPtr> board = LendBoard(client, options.arena, arena->walls);
  if (!board.ok()) return board.status();
  return std::make_unique<SteerSimulation>(client, *std::move(arena), *std::move(board), options);
}

SteerSimulation::SteerSimulation(Client client, Arena arena, BoardPtr board, SteerOptions options)
    : client_(std::move(client)),
      arena_(std::move(arena)),
      board_(std::move(board)),
      options_(std::move(options)),
      names_(client_, board_->name(), "car") {
  // The car drifts while it turns, so it needs more room and earlier braking than a disc.
  options_.params.insert({{"clearance", "0.3"}, {"brake_speed", "0"}});
  for (int run = 0; run < options_.runs; ++run) {
    Drive& drive = drives_.emplace_back(Drive{.seeker_id = names_.Next(),
                                              .random = Random(options_.seed, run),
                                              .car = {.position = arena_.start},
                                              .route = {arena_.start}});
    drive.goals = arena_.DrawGoals(drive.random);
    drive.movers = arena_.DrawMovers(drive.random);
    ChooseGoal(drive);
  }
}

bool SteerSimulation::done() const { return std::ranges::all_of(drives_, &Drive::over); }

absl::Status SteerSimulation::Step() {
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, board_->name(), "potential-field");
  group.mutable_params()->insert(options_.params.begin(), options_.params.end());
  for (const Drive& drive : drives_) {
    if (drive.over) continue;
    v1::Query& query = *group.add_queries();
    query.set_seeker(drive.seeker_id);
    Sense(drive, *query.mutable_steer());
  }
  if (group.queries().empty()) return absl::OkStatus();

  const Results results = client_.Answer(std::move(batch));
  ++ticks_;
  auto result = results.begin();
  for (Drive& drive : drives_) {
    if (drive.over) continue;
    if (absl::Status status = CheckAnswer(*board_, *result); !status.ok()) return status;
    const v1::SteerAnswer& advice = (result++)->steer();
    if (advice.escaping() && !drive.escaping) ++drive.local_minima;
    drive.heading = {advice.heading().x(), advice.heading().y()};
    drive.brake = advice.brake();
    drive.escaping = advice.escaping();
    MoveMovers(drive);
    MoveCar(drive);
    drive.seconds = seconds();
    drive.over = drive.finished || seconds() >= options_.time_limit_seconds;
  }
  return absl::OkStatus();
}

void SteerSimulation::Sense(const Drive& drive, v1::SteerQuery& query) const {
  const Body car = drive.car.body();
  SetDisc(query.mutable_unit(), car);
  SetVector(query.mutable_goal(), drive.goal);
  for (const std::vector<Body>* bodies : {&arena_.fixtures, &drive.movers}) {
    for (const Body& body : *bodies) {
      if (Gap(car, body) < kSensorRange) SetDisc(query.add_obstacles(), body);
    }
  }
}

// A mover goes straight until something is in its way, and then tries a new direction.
void SteerSimulation::MoveMovers(Drive& drive) const {
  const Body car = drive.car.body();
  for (Body& mover : drive.movers) {
    const Body moved{mover.position + mover.velocity * kTickSeconds, mover.radius, mover.velocity};
    const bool shies =
        !options_.blind_movers && Gap(moved, car) < std::min(kMoverShyness, Gap(mover, car));
    if (shies || arena_.TouchesScenery(moved)) {
      const double angle = 2 * std::numbers::pi * drive.random.Fraction();
      mover.velocity = AtAngle(angle) * Length(mover.velocity);
    } else {
      mover = moved;
    }
  }
}

void SteerSimulation::MoveCar(Drive& drive) const {
  Car& car = drive.car;
  drive.action = car.Follow(drive.heading, drive.brake, kTickSeconds);
  drive.distance += std::abs(car.speed) * kTickSeconds;
  if (Length(car.position - drive.route.back()) > kRoutePointSpacing) {
    drive.route.push_back(car.position);
  }

  const Body body = car.body();
  const bool touching =
      arena_.TouchesScenery(body) ||
      std::ranges::any_of(drive.movers, [&](const Body& mover) { return Gap(body, mover) < 0; });
  if (touching && !drive.touching) ++drive.collisions;
  drive.touching = touching;

  const auto reached = [&](Vector goal) { return Gap(body, {goal, kGoalRadius}) < 0; };
  drive.finished = drive.goals.empty() && reached(arena_.destination);
  if (std::erase_if(drive.goals, reached) > 0) ChooseGoal(drive);
}

void SteerSimulation::ChooseGoal(Drive& drive) const {
  const auto nearest = std::ranges::min_element(
      drive.goals, {}, [&](Vector goal) { return Length(goal - drive.car.position); });
  drive.goal = nearest == drive.goals.end() ? arena_.destination : *nearest;
}

}  // namespace wayline::studies

#include "viewer/model/units/units_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "viewer/model/furnishing.h"
#include "viewer/model/units/formation.h"

namespace wayline::viewer {
namespace {

constexpr double kLivelySeconds = 2;

void Cover(const Grid& grid, Point center, int size, std::set<Cell>& taken) {
  for (const Cell cell : Footprint(grid, center, size)) taken.insert(cell);
}

}  // namespace

UnitsModel::UnitsModel(const Connection& connection)
    : connection_(connection), seeker_(FreshName("viewer")) {}

UnitsModel::~UnitsModel() {
  batch_.Cancel();
  if (asked_.map().empty() || !connection_.connected()) return;
  connection_.background().Spawn([client = connection_.client(), map = asked_.map(), id = seeker_] {
    client.ReleaseSeekers(map, {&id, 1}).IgnoreError();
  });
}

double UnitsModel::TickSeconds() const { return method_ == Method::kCrowd ? 0.05 : 0.2; }

void UnitsModel::Update(const QueryForm& query, const MapCopy& map) {
  constexpr double kLongestFrameSeconds = 0.25;
  const v1::Layout& layout = map.info().layout();
  const double elapsed = connection_.now() - std::exchange(now_, connection_.now());
  const double seconds = paused ? 0 : pace * std::min(elapsed, kLongestFrameSeconds);
  if (std::exchange(topology_, layout.topology()) != layout.topology()) {
    units_.clear();
    SetMethod(method_, map);
  }
  if (auto results = job_.Take()) Hear(std::move(results->front()), Grid(layout));
  if (units_.empty()) return;

  v1::Group group = query.ToEmptyGroup(map.info());
  group.clear_extra_costs();
  group.mutable_profile()->clear_size_cells();
  if (method_ == Method::kPlan) {
    std::string rules = fmt::format("{} {} {} {}", connection_.epoch(), map.info().uid(), budget_ms,
                                    group.SerializeAsString());
    if (rules != rules_) Changed();
    rules_ = std::move(rules);
    if (result_) return PlayPlan(seconds);
  } else {
    glide_ = std::min(glide_ + seconds / TickSeconds(), 1.0);
    // The next tick is asked for a frame early, so that it is there when this one ends.
    if (paused || glide_ + seconds / TickSeconds() < 1) return;
    group.set_read_only(false);  // Or the server would forget the seeker's state.
  }
  if (!job_.running() && connection_.connected()) Ask(std::move(group), layout);
}

void UnitsModel::Ask(v1::Group group, const v1::Layout& layout) {
  if (method_ == Method::kSquad) {
    AddSquadOf(group, Grid(layout), units_, seeker_, TickSeconds());
  } else if (method_ == Method::kPlan) {
    AddPlanOf(group, Grid(layout), units_, std::chrono::milliseconds(budget_ms));
  } else {
    AddCrowdOf(group, layout, units_, seeker_, TickSeconds());
  }
  v1::Batch batch;
  *batch.add_groups() = asked_ = std::move(group);
  batch_ = connection_.client().Submit(std::move(batch));
  job_.Start(connection_.background(), [pending = batch_]() mutable { return pending.Take(); });
}

void UnitsModel::Hear(v1::Result result, const Grid& grid) {
  const std::vector<Unit> moved = UnitsAfter(asked_, result, grid);
  for (std::size_t i = 0; i < std::min(moved.size(), units_.size()); ++i) {
    Unit& unit = units_[i];
    if (unit.at != moved[i].at) lively_until_ = now_ + kLivelySeconds;
    unit.at = moved[i].at;
    unit.from = moved[i].from;
    unit.velocity = moved[i].velocity;
    unit.state = moved[i].state;
    unit.fault = moved[i].fault;
  }
  routes_ = Routes(result.plan(), units_, grid);
  glide_ = 0;
  result_ = std::move(result);
}

void UnitsModel::PlayPlan(double seconds) {
  plan_time_ = std::min<double>(plan_time_ + seconds / TickSeconds(), routes_.ticks());
  routes_.Show(tick(), units_);
  glide_ = 1 - (tick() - plan_time_);
  if (plan_time_ < routes_.ticks()) lively_until_ = now_ + kLivelySeconds;
}

int UnitsModel::tick() const { return static_cast<int>(std::ceil(plan_time_)); }

void UnitsModel::Seek(int tick) {
  paused = true;
  plan_time_ = std::clamp(tick, 0, routes_.ticks());
  PlayPlan(0);
}

bool UnitsModel::lively() const { return !paused && !units_.empty() && now_ < lively_until_; }

void UnitsModel::Changed() {
  batch_.Cancel();
  job_ = {};
  lively_until_ = connection_.now() + kLivelySeconds;
  if (method_ != Method::kPlan && !units_.empty()) return;
  result_.reset();
  routes_ = {};
  plan_time_ = 0;
  glide_ = 1;
}

void UnitsModel::SetMethod(Method method, const MapCopy& map) {
  topology_ = map.info().layout().topology();
  method_ = map.mesh() != nullptr ? Method::kCrowd : method;
  std::set<Cell> taken;
  std::vector<Unit> kept;
  for (Unit unit : units_) {
    const bool was_on_cells = std::exchange(unit.on_cells, method_ != Method::kCrowd);
    if (unit.on_cells && !was_on_cells) {
      const Grid grid(map.info().layout());
      const Point corner = grid.CenterOf(grid.CellOfUnit(unit.at, unit.size));
      const std::optional<Point> place = Formation(map.data(), corner, taken).Next(unit.size);
      if (!place) continue;
      unit.at = *place;
    }
    unit.from = unit.at;
    unit.goal.reset();
    unit.velocity = {};
    unit.state = unit.speed == 0 ? Unit::State::kFixed : Unit::State::kIdle;
    kept.push_back(unit);
  }
  units_ = std::move(kept);
  result_.reset();
  routes_ = {};
  Changed();
}

void UnitsModel::Place(const Recruits& recruits, Point center, const MapCopy& map) {
  const Grid grid(map.info().layout());
  Unit unit{.on_cells = method_ != Method::kCrowd,
            .size = recruits.size,
            .radius = recruits.radius,
            .speed = recruits.speed,
            .priority = recruits.priority,
            .state = recruits.speed == 0 ? Unit::State::kFixed : Unit::State::kIdle,
            .selected = true};
  // It gets both a size and a radius, so that it suits any method.
  if (unit.on_cells) {
    unit.radius = grid.hex() ? 0.75 * unit.size - 0.35 : 0.4 * unit.size;
  } else {
    unit.size =
        static_cast<int>(std::ceil(grid.hex() ? (unit.radius + 0.25) / 0.75 : 2 * unit.radius));
  }
  const int count = std::min<int>(recruits.count, kMaxUnits - units_.size());
  std::vector<Point> places;
  if (map.mesh() != nullptr) {
    places = DiscsAround(map, center, unit.radius, count, units_);
  } else {
    std::set<Cell> taken;
    for (const Unit& other : units_) Cover(grid, other.at, other.size, taken);
    Formation formation(map.data(), center, taken);
    for (int i = 0; i < count; ++i) {
      if (const std::optional<Point> place = formation.Next(unit.size)) places.push_back(*place);
    }
  }
  Select([](const Unit& /*unit*/) { return false; });
  for (const Point place : places) {
    unit.id = ++last_id_;
    unit.at = unit.from = place;
    units_.push_back(unit);
  }
  Changed();
}

void UnitsModel::Select(const std::function<bool(const Unit&)>& chosen) {
  for (Unit& unit : units_) unit.selected = chosen(unit);
}

int UnitsModel::selected() const {
  return static_cast<int>(std::ranges::count(units_, true, &Unit::selected));
}

std::vector<Unit*> UnitsModel::Addressed() {
  const bool all = selected() == 0;
  std::vector<Unit*> addressed;
  for (Unit& unit : units_) {
    if (all || unit.selected) addressed.push_back(&unit);
  }
  return addressed;
}

void UnitsModel::Order(Point goal, const MapCopy& map) {
  const Grid grid(map.info().layout());
  std::vector<Unit*> ordered = Addressed();
  std::erase_if(ordered, [](const Unit* unit) { return unit->speed == 0; });
  paused = false;
  Changed();
  if (method_ != Method::kPlan) {
    for (Unit* unit : ordered) {
      unit->goal =
          unit->on_cells ? grid.CenterOf(grid.CellOfUnit(goal, unit->size), unit->size) : goal;
    }
    return;
  }
  std::set<Cell> taken;
  for (const Unit& unit : units_) {
    if (std::ranges::count(ordered, &unit) == 0)
      Cover(grid, unit.goal.value_or(unit.at), unit.size, taken);
  }
  // The first to come get the innermost places, so that few must pass one that has arrived.
  std::ranges::sort(ordered, {}, [&](const Unit* unit) { return Distance(unit->at, goal); });
  Formation formation(map.data(), goal, taken);
  for (Unit* unit : ordered) unit->goal = formation.Next(unit->size);
}

void UnitsModel::Halt() {
  for (Unit* unit : Addressed()) unit->goal.reset();
  Changed();
}

void UnitsModel::Remove() {
  const bool all = selected() == 0;
  std::erase_if(units_, [all](const Unit& unit) { return all || unit.selected; });
  Changed();
}

}  // namespace wayline::viewer

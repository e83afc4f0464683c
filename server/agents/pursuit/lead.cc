#include "server/agents/pursuit/lead.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/agents/swarms/lines.h"
#include "server/agents/vectors.h"
#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

constexpr std::size_t kLongestLead = 4'096;  // In cells.

// Where a seeker and its target were at its last queries. Queries carry no time, so the seeker's
// own travel is the clock, and all distances and times here are in cells.
class Sightings final : public SeekerState {
 public:
  void Add(const MapView& view, Cell seeker, Cell target);
  // Where the target would be, walls aside, after `lead` times the walk that it takes to meet it.
  std::optional<Cell> Foresee(const Lattice& lattice, double range, double lead) const;

  std::string_view method() const override { return "lead"; }
  std::size_t bytes() const override { return sizeof(*this) + BytesOf(earlier_); }
  std::unique_ptr<SeekerState> Clone() const override { return std::make_unique<Sightings>(*this); }
  void Describe(SeekerReport& /*report*/) const override {}

 private:
  // The target's heading is taken over this long, and noted no more often than that.
  static constexpr double kMemory = 24;
  static constexpr double kLeastGap = 3;

  struct Sighting {
    Cell seeker;
    Cell target;
    double time = 0;
  };

  std::vector<Sighting> earlier_;  // Oldest first.
  Sighting now_;
  double usual_stride_ = 0;  // How far the seeker goes between queries, early ones aside.
};

void Sightings::Add(const MapView& view, Cell seeker, Cell target) {
  constexpr double kFastestTarget = 4;  // In seekers. Anything faster is another target.
  constexpr double kStrideKept = 0.95;
  const Lattice& lattice = view.lattice();
  const double stride = lattice.LineLength(now_.seeker, seeker);
  if (!view.floors().SameFloor(now_.target, target) ||
      !view.floors().SameFloor(now_.seeker, seeker) ||
      lattice.LineLength(now_.target, target) > kFastestTarget * (stride + kLeastGap)) {
    earlier_.clear();
  }
  usual_stride_ = earlier_.empty() ? 0 : std::max(stride, kStrideKept * usual_stride_);
  now_ = {seeker, target, now_.time + stride};
  if (earlier_.empty() || now_.time - earlier_.back().time >= kLeastGap) {
    earlier_.push_back(now_);
  } else if (stride == 0 && earlier_.back().time == now_.time) {
    earlier_.assign(1, now_);  // The clock stands while the seeker does.
  }
  while (earlier_.size() > 2 && now_.time - earlier_[1].time >= kMemory) {
    earlier_.erase(earlier_.begin());
  }
}

std::optional<Cell> Sightings::Foresee(const Lattice& lattice, double range, double lead) const {
  const Sighting& then = earlier_.front();
  const double elapsed = now_.time - then.time;
  const Vector2 gap = OffsetBetween(lattice, now_.seeker, now_.target);
  // A seeker that will soon arrive must go for the target itself, since a near miss costs a stride.
  constexpr double kNearInStrides = 0.7;
  if (elapsed < kLeastGap || Length(gap) <= range + kNearInStrides * usual_stride_)
    return std::nullopt;

  // Each round goes half way to the walk that would reach where the target is after the last one.
  constexpr int kRounds = 8;
  constexpr double kLongestWalk = 1.2;  // In gaps. The target will turn, and may never be met.
  const Vector2 velocity = OffsetBetween(lattice, then.target, now_.target) * (1 / elapsed);
  double time = 0;
  for (int round = 0; round < kRounds; ++round) {
    time = (time + std::min(Length(gap + velocity * time), kLongestWalk * Length(gap))) / 2;
  }
  time *= lead;

  const Cell moved = lattice.ToAxial(now_.target) - lattice.ToAxial(then.target);
  const auto ahead = [&](int cells) {
    return static_cast<int>(std::lround(cells * time / elapsed));
  };
  return lattice.FromAxial(lattice.ToAxial(now_.target) + Cell{ahead(moved.x), ahead(moved.y)});
}

// Extends `way` along the line to `to`, and along any wall in that line while this brings it
// nearer.
void SlideToward(const Space& space, Cell to, std::vector<Cell>& way) {
  const auto distance = [&](Cell cell) { return space.lattice().LineLength(cell, to); };
  while (way.size() < kLongestLead) {
    FollowLine(space, way.back(), to, kNoLine, way);
    Cell nearest = way.back();
    space.ForEachStep(way.back(), [&](Cell next, int /*direction*/) {
      if (distance(next) < distance(nearest)) nearest = next;
    });
    if (nearest == way.back()) return;
    way.push_back(nearest);
  }
}

// The cells that the target should pass up to the meeting, from the goal on, or only the goal.
std::vector<Cell> WayToMeeting(const Problem& problem, const Sightings& sightings, double lead) {
  const Space space = problem.space();
  const Cell goal = problem.goals[0];
  std::vector<Cell> way = {goal};
  if (!space.IsOpen(goal) || !problem.view.floors().SameFloor(problem.start, goal) ||
      !problem.view.Reaches(problem.start, goal))
    return way;
  if (const std::optional<Cell> foreseen =
          sightings.Foresee(space.lattice(), problem.range, lead)) {
    SlideToward(space, *foreseen, way);
  }
  if (way.back() == problem.start) way.resize(1);
  return way;
}

}  // namespace

ParamSpec LeadParam() {
  return {"lead",
          "A seeker with one goal heads this share of the way to where it should meet that target",
          ParamSpec::Type::kNumber,
          "0",
          0,
          1};
}

void SearchWithLead(SearchFunction search, const Problem& problem, const Params& params,
                    SearchContext& context, SearchResult& result) {
  const double lead = params.Number("lead");
  if (lead == 0 || problem.goals.size() > 1) return search(problem, params, context, result);
  auto& sightings = context.seeker->FindOrAdd<Sightings>();
  sightings.Add(problem.view, problem.start, problem.goals[0]);
  const std::vector<Cell> way = WayToMeeting(problem, sightings, lead);

  if (way.size() > 1) {
    Problem to_meeting = problem;
    to_meeting.goals = std::span(way).last(1);
    to_meeting.range = 0;
    to_meeting.require_sight = false;
    search(to_meeting, params, context, result);
    if (result.outcome == Outcome::kFound) {
      const GoalSet goals(problem);
      for (auto cell = way.rbegin(); !goals.Arrived(*cell);) result.path.push_back(*++cell);
      result.optimal = false;
      result.resumed = true;
      return;
    }
    result.Clear();
  }
  search(problem, params, context, result);
}

}  // namespace wayline::server

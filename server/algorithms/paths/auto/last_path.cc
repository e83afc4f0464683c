#include "server/algorithms/paths/auto/last_path.h"

#include <algorithm>
#include <string>

namespace wayline::server {
namespace {

constexpr std::size_t kMaxRememberedPoints = 16'384;

// Everything but the start that decides which path is cheapest.
struct Question {
  static Question Of(const Problem& problem) {
    const MapSnapshot& map = *problem.view.snapshot();
    return {map.uid,
            map.version,
            map.digest,
            problem.view.CostKey(),
            Goals(problem.goals.begin(), problem.goals.end()),
            problem.range,
            problem.require_sight,
            problem.options};
  }
  bool operator==(const Question&) const = default;

  std::uint64_t map_uid = 0;
  std::uint64_t map_version = 0;
  std::uint64_t map_digest = 0;
  std::string profile;
  Goals goals;
  double range = 0;
  bool require_sight = false;
  PathOptions options;
};

struct LastPath final : SeekerState {
  std::string_view method() const override { return "auto"; }
  std::size_t bytes() const override {
    return sizeof(*this) + question.profile.capacity() +
           (question.goals.capacity() + points.capacity()) * sizeof(Cell);
  }
  std::unique_ptr<SeekerState> Clone() const override { return std::make_unique<LastPath>(*this); }
  void Describe(SeekerReport& report) const override {
    if (report.trail.empty()) report.trail.assign(points.begin(), points.begin() + on_foot);
  }

  Question question;
  std::vector<Cell> points;  // Empty if there is nothing to resume.
  std::size_t on_foot = 0;   // How many of them come before any link. A trail shows no jump.
  Outcome outcome = Outcome::kNone;
  Reason reason = Reason::kNone;
  bool optimal = false;
};

// Whether `cell` is on the leg, short of its end. One that may be a link passes only its start.
bool LegPasses(const Space& space, Cell from, Cell to, Cell cell) {
  if (cell == from) return cell != to;
  const Lattice& lattice = space.lattice();
  const int steps = lattice.StepsBetween(from, cell);
  return steps < lattice.StepsBetween(from, to) && lattice.NextOnRun(from, to, steps) == cell &&
         space.HopBetween(from, to) == nullptr;
}

}  // namespace

bool ResumeLastPath(const Problem& problem, SeekerMemory* seeker, SearchResult& result) {
  const LastPath* last = seeker == nullptr ? nullptr : seeker->Find<LastPath>();
  if (last == nullptr || last->points.empty() || problem.altered()) return false;
  const std::vector<Cell>& points = last->points;
  const Space space = problem.space();
  const auto leg = std::ranges::adjacent_find(
      points, [&](Cell from, Cell to) { return LegPasses(space, from, to, problem.start); });
  if (leg == points.end() && points.back() != problem.start) return false;
  if (last->question != Question::Of(problem)) return false;

  result.path.push_back(problem.start);
  if (leg != points.end()) result.path.insert(result.path.end(), leg + 1, points.end());
  result.outcome = last->outcome;
  result.reason = last->reason;
  result.optimal = last->optimal;
  result.algorithm = "last-path";
  result.resumed = true;
  return true;
}

void RememberLastPath(const Problem& problem, SeekerMemory* seeker, const SearchResult& result) {
  if (seeker == nullptr) return;
  auto& last = seeker->FindOrAdd<LastPath>();
  last.points.clear();
  last.on_foot = 0;
  // Which avoided cells count depends on the start, and extra costs change by the tick.
  if (problem.altered() || result.outcome == Outcome::kNone || result.reason == Reason::kBudget ||
      result.path.size() > kMaxRememberedPoints) {
    return;
  }
  last.question = Question::Of(problem);
  last.points = result.path;
  last.on_foot = result.path.size();
  if (problem.view.has_links()) {
    Route route = result;
    NameLinks(problem.space(), route);
    if (!route.links.empty()) last.on_foot = route.links[0].index + 1;
  }
  last.outcome = result.outcome;
  last.reason = result.reason;
  last.optimal = result.optimal;
}

}  // namespace wayline::server

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/model/connection.h"
#include "viewer/model/map_copy.h"
#include "viewer/model/query_form.h"
#include "viewer/model/units/unit.h"

namespace wayline::viewer {

// What the next units to be placed are like.
struct Recruits {
  int count = 20;
  int size = 1;
  double radius = 0.4;
  double speed = 5;
  int priority = 0;
};

// The user's own units, which it plays as a game would: a squad or a crowd by asking for each tick,
// and a plan by asking again whenever the orders or the map change.
class UnitsModel {
 public:
  enum class Method { kSquad, kPlan, kCrowd };

  static constexpr std::size_t kMaxUnits = 2'000;

  explicit UnitsModel(const Connection& connection);
  UnitsModel(const UnitsModel&) = delete;
  UnitsModel& operator=(const UnitsModel&) = delete;
  ~UnitsModel();

  // The units have the terrain costs, diagonal rule and links of the unit in `query`.
  void Update(const QueryForm& query, const MapCopy& map);

  // The units stop, and move to cells if they must. A mesh takes only crowds.
  void SetMethod(Method method, const MapCopy& map);
  Method method() const { return method_; }

  // Adds as many as there is room for round a point, and selects them alone.
  void Place(const Recruits& recruits, Point center, const MapCopy& map);
  void Select(const std::function<bool(const Unit&)>& chosen);
  int selected() const;
  // These three are for the selected units, or for all if none is.
  // A squad or a crowd shares the goal. In a plan each gets a place of its own round it.
  void Order(Point goal, const MapCopy& map);
  void Halt();
  void Remove();

  std::span<const Unit> units() const { return units_; }
  // How far they are from `from` to `at`.
  double glide() const { return glide_; }
  bool busy() const { return job_.running(); }
  // Something has moved or changed in the last moments.
  bool lively() const;
  // The last one, or null.
  const v1::Result* result() const { return result_ ? &*result_ : nullptr; }

  // Of the plan. It has no ticks while there is none.
  const Routes& routes() const { return routes_; }
  int tick() const;
  // Pauses there.
  void Seek(int tick);

  bool paused = false;
  float pace = 1;  // Of the clock.
  int budget_ms = 200;

 private:
  double TickSeconds() const;
  std::vector<Unit*> Addressed();
  // The units differ from those that were asked about, so the answer and the plan are void.
  void Changed();
  void Ask(v1::Group group, const v1::Layout& layout);
  void Hear(v1::Result result, const Grid& grid);
  void PlayPlan(double seconds);

  const Connection& connection_;
  std::string seeker_;
  Method method_ = Method::kSquad;
  std::vector<Unit> units_;
  std::uint64_t last_id_ = 0;
  v1::Topology topology_ = v1::TOPOLOGY_UNSPECIFIED;

  v1::Group asked_;
  std::string rules_;  // All that a plan depends on but the units.
  PendingBatch batch_;
  Job<Results> job_;
  std::optional<v1::Result> result_;

  double now_ = 0;
  double lively_until_ = 0;
  double glide_ = 1;
  Routes routes_;
  double plan_time_ = 0;  // In ticks.
};

}  // namespace wayline::viewer

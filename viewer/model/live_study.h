// The chase, steer and tour studies behind one interface, as things to draw.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/model/facts.h"
#include "viewer/model/point.h"
#include "wayline/client.h"

namespace wayline::viewer {

struct StudySettings {
  enum class Kind { kChase, kSteer, kTour };

  Kind kind = Kind::kChase;
  int seed = 1;
  std::vector<std::string> chasers = {"astar", "aco", "pso"};
  bool lead = false;   // For those of the chasers that can.
  std::string colony;  // For those that are "aco".
  std::string arena = "traps";
  std::string tour_algorithm = "astar";
  std::string coins = ".";

  friend bool operator==(const StudySettings&, const StudySettings&) = default;
};

// One moment of a study.
struct StudyFrame {
  struct Circle {
    Point center;
    double radius = 0;
  };

  // A unit under test.
  struct Runner {
    std::string name;
    std::string seeker;  // Its id on the server, if it has one.
    Circle body;         // With a radius of 0 if it moves from cell to cell.
    Point target;
    std::optional<Point> heading;
    std::vector<Point> route;
    std::vector<Point> plan;
    std::string state;
    double distance = 0;
    std::vector<Fact> facts;
  };

  std::vector<Runner> runners;
  std::vector<Point> patrol;
  std::vector<Point> pickups;
  std::vector<Circle> fixtures;
  std::vector<Circle> movers;
  std::vector<Cell> explored;
  double seconds = 0;
  bool done = false;
};

// Every function may wait for the server, the destructor too.
class LiveStudy {
 public:
  // Steer brings its own map, and the others run on `map`.
  static absl::StatusOr<std::unique_ptr<LiveStudy>> Create(const Client& client,
                                                           const std::string& map,
                                                           const StudySettings& settings);
  virtual ~LiveStudy() = default;

  virtual const MapData& map() const = 0;
  virtual double tick_seconds() const = 0;
  virtual bool done() const = 0;
  virtual absl::Status Tick() = 0;
  virtual StudyFrame Frame() const = 0;
};

}  // namespace wayline::viewer

// Paths on meshes against Detour, in one process and on one thread. Times are of the CPU.
//
// Usage: meshes_benchmark FILE.bin...
// Each is a RecastDemo tile set with 32-bit references. Beside it, FILE.trips has a line for each
// trip: the start's x y z, the goal's, and the shortest length. It fails if any answer is wrong.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "maps/formats/read.h"
#include "server/algorithms/mesh/mesh_paths.h"
#include "server/index/indexes.h"
#include "tests/benchmarks/meshes/detour_peer.h"

namespace wayline::server {
namespace {

constexpr std::array kMixedCosts = {1.0, 1.5, 3.0, 10.0};

struct KnownTrip {
  MeshPathQuery query;
  double length = 0;
};

std::vector<KnownTrip> ReadTrips(std::filesystem::path file) {
  std::ifstream in(file.replace_extension(".trips"));
  std::vector<KnownTrip> trips;
  Point3 a;
  Point3 b;
  for (double length = 0; in >> a.x >> a.y >> a.z >> b.x >> b.y >> b.z >> length;) {
    trips.push_back({{a, {b}}, length});
  }
  return trips;
}

// Patches 16 across, half of them of the first terrain.
int PatchAt(Point2 point) {
  const auto patch = [](double at) {
    return static_cast<std::uint32_t>(std::lround(at / 16 + 0.013));
  };
  const std::uint32_t hash = (patch(point.x) * 7919 + patch(point.z)) * 2654435761U;
  return std::max(0, static_cast<int>((hash >> 16) % 6) - 2);
}

MeshSource SourceOf(const maps::NavMesh& mesh, bool mixed) {
  MeshSource source = {.join_height = mesh.join_height};
  for (const double cost : kMixedCosts)
    source.legend.push_back({std::to_string(source.legend.size()), cost});
  for (const maps::Vec3& v : mesh.vertices) source.vertices.push_back({v.x, v.y, v.z});
  for (const maps::Vec3& v : mesh.detail_vertices) source.vertices.push_back({v.x, v.y, v.z});
  for (const maps::MeshPolygon& polygon : mesh.polygons) {
    Box3 bounds = kEmptyBox;
    for (const std::uint32_t corner : polygon.corners) {
      source.corners.push_back(corner);
      Include(bounds, source.vertices[corner]);
    }
    source.corner_counts.push_back(polygon.corners.size());
    source.terrains.push_back(
        mixed ? PatchAt(Between(FromAbove(bounds.min), FromAbove(bounds.max), 0.5)) : 0);
    source.detail_counts.push_back(polygon.detail.size());
    for (const maps::Triangle& triangle : polygon.detail) {
      for (const std::uint32_t corner : triangle)
        source.detail_corners.push_back(mesh.vertices.size() + corner);
    }
  }
  return source;
}

MeshView ViewOf(MeshPtr mesh) {
  return MeshView::Create(std::make_shared<const MapSnapshot>(MapSnapshot{.mesh = std::move(mesh)}),
                          {})
      .value();
}

template <typename Work>
double SecondsOf(Work work) {
  const std::clock_t began = std::clock();
  work();
  return static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
}

class MeshBenchmark {
 public:
  explicit MeshBenchmark(const std::string& file) : trips_(ReadTrips(file)), detour_(file) {
    std::ifstream in(file, std::ios::binary);
    mesh_ = maps::ReadMesh(std::string(std::istreambuf_iterator<char>(in), {}), file).value().mesh;
    fmt::print("{}: {} polygons, {} trips\n", file, mesh_.polygons.size(), trips_.size());
  }

  // Whether every answer was right.
  bool Run() {
    if (trips_.empty()) return false;
    const MeshView view = ViewOf(MeshContent::Create(SourceOf(mesh_, false)).value());
    const double detour = TimeDetour();
    fmt::print("  Detour    {:7.1f} us\n", detour);
    TimeExact("Polyanya", view, nullptr, detour);
    Indexes indexes(MeshAccelerators());
    BuildBudget budget(std::size_t{512} << 20, std::chrono::seconds(60));
    const double build = SecondsOf([&] { indexes.BuildForMesh(0, view, budget); });
    TimeExact("labels", view, &indexes, detour);
    fmt::print("  labels built in {:.2f} s, {:.1f} MB\n", build, indexes.bytes() / 1e6);
    TimeEdits(view);
    CompareOnMixedCosts();
    return right_;
  }

 private:
  // The mean microseconds for a trip, in the best of three passes.
  template <typename Answer>
  double Time(Answer answer) const {
    double best = HUGE_VAL;
    for (int pass = 0; pass < 3; ++pass) {
      best = std::min(best, SecondsOf([&] { std::ranges::for_each(trips_, answer); }));
    }
    return best * 1e6 / trips_.size();
  }

  double TimeDetour() {
    return Time(
        [&](const KnownTrip& trip) { detour_.Find(trip.query.start, trip.query.goals[0]); });
  }

  // Infinite if there is no path.
  double Cost(const MeshView& view, const MeshPathQuery& query, const Indexes* indexes = nullptr) {
    SearchContext context = {.workspace = workspace_, .budget = Budget(), .indexes = indexes};
    right_ &= FindMeshPath(view, {}, query, context, path_).ok();
    return path_.outcome == Outcome::kFound ? path_.cost : HUGE_VAL;
  }

  bool LastPathIsValid(const MeshView& view) {
    MeshValidateQuery query;
    for (const MeshSpot& spot : path_.points) query.path.push_back(spot.point);
    SearchContext context = {.workspace = workspace_, .budget = Budget()};
    const absl::StatusOr<MeshValidateAnswer> answer = ValidateMeshPath(view, query, context);
    return answer.ok() && !answer->blocker && std::abs(answer->cost - path_.cost) < 1e-3;
  }

  void TimeExact(std::string_view name, const MeshView& view, const Indexes* indexes,
                 double detour) {
    const auto wrong = std::ranges::count_if(trips_, [&](const KnownTrip& trip) {
      return std::abs(Cost(view, trip.query, indexes) - trip.length) >= 0.01 ||
             !LastPathIsValid(view);
    });
    right_ &= wrong == 0;
    const double time = Time([&](const KnownTrip& trip) { Cost(view, trip.query, indexes); });
    fmt::print("  {:9} {:7.1f} us, {:.3f} of Detour's time, {} wrong\n", name, time, time / detour,
               wrong);
  }

  // Moves a box onto the middle point of each of some paths, and asks for that path again.
  void TimeEdits(const MeshView& view) {
    std::vector<double> seconds;
    MeshPtr mesh = view.snapshot()->mesh;
    for (const KnownTrip& trip :
         std::span(trips_).first(std::min<std::size_t>(100, trips_.size()))) {
      if (std::isinf(Cost(view, trip.query))) continue;
      const Point3 middle = path_.points[path_.points.size() / 2].point;
      seconds.push_back(SecondsOf([&] {
        MeshObstacles::Editor obstacles;
        obstacles.Put(mesh->Fit(MeshObstacle{"box", Grown({middle, middle}, 1, 1)}).value());
        mesh = mesh->With(std::move(obstacles).Finish(), {}).value();
        Cost(ViewOf(mesh), trip.query);
      }));
    }
    if (seconds.empty()) return;
    std::ranges::sort(seconds);
    fmt::print("  edit to first answer: median {:.2f} ms, worst {:.2f} ms\n",
               seconds[seconds.size() / 2] * 1e3, seconds.back() * 1e3);
  }

  void CompareOnMixedCosts() {
    trips_.resize(std::min<std::size_t>(trips_.size(), 400));
    const MeshView view = ViewOf(MeshContent::Create(SourceOf(mesh_, true)).value());
    detour_.Paint(PatchAt, kMixedCosts);
    std::vector<double> ratios;
    double seconds = 0;
    for (const KnownTrip& trip : trips_) {
      double cost = 0;
      seconds += SecondsOf([&] { cost = Cost(view, trip.query); });
      right_ &= LastPathIsValid(view);
      const double theirs = detour_.Cost(trip.query.start, trip.query.goals[0]);
      if (std::isfinite(theirs) && theirs > 0) ratios.push_back(cost / theirs);
    }
    if (ratios.empty()) return;
    std::ranges::sort(ratios);
    fmt::print(
        "  mixed costs: {:.0f} us against {:.0f} us; of Detour's cost, median {:.3f}, worst "
        "{:.5f}; {} of {} dearer\n",
        seconds * 1e6 / trips_.size(), TimeDetour(), ratios[ratios.size() / 2], ratios.back(),
        ratios.end() - std::ranges::upper_bound(ratios, 1.0001), ratios.size());
  }

  std::vector<KnownTrip> trips_;
  DetourPeer detour_;
  maps::NavMesh mesh_;
  Workspace workspace_;
  MeshPath path_;
  bool right_ = true;
};

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {
  if (argc < 2) fmt::print(stderr, "usage: meshes_benchmark FILE.bin...\n");
  bool right = argc > 1;
  for (int i = 1; i < argc; ++i) right &= wayline::server::MeshBenchmark(argv[i]).Run();
  if (!right && argc > 1) fmt::print(stderr, "a file had no trips, or an answer was wrong\n");
  return right ? 0 : 1;
}

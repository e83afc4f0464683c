#include "server/algorithms/mesh/polyanya.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "server/algorithms/mesh/estimate.h"
#include "server/algorithms/mesh/open_list.h"
#include "server/index/mesh_sight/eye.h"

namespace wayline::server {
namespace {

constexpr std::uint32_t kNoRoot = UINT32_MAX;

// A point that routes go straight on from: a start, a corner or the end of a hop.
struct Root {
  Eye eye;
  double length;
  std::uint32_t parent;
  std::uint32_t stop;      // Corners are numbered first, then hops, then starts.
  EdgeId wedge = kNoEdge;  // For a corner: through which it was reached, and which way it turns.
  Hand hand = Hand::kLeft;
};

// A root's cone, or with no edge the root itself.
struct PolyanyaNode {
  double priority;
  std::uint32_t root;
  Cone cone;
};

struct PolyanyaScratch {
  void Begin(std::size_t stops) {
    for (const std::uint32_t stop : reached) shortest[stop] = HUGE_VAL;
    reached.clear();
    roots.clear();
    open.Clear();
    if (shortest.size() < stops) shortest.resize(stops, HUGE_VAL);
  }
  std::size_t bytes() const { return open.bytes() + BytesOf(roots, cones, shortest, reached); }
  void Trim() {
    open.Trim();
    TrimList(roots);
    if (BytesOf(shortest) > std::size_t{4} << 20) *this = {};
  }

  OpenList<PolyanyaNode> open;
  std::vector<Root> roots;
  std::vector<Cone> cones;       // Those that the last look found.
  std::vector<double> shortest;  // By stop.
  std::vector<std::uint32_t> reached;
};

class Polyanya {
 public:
  // With `lengths` it goes on until it has reached every index of the targets.
  Polyanya(const MeshTrip& trip, double max_length, SearchContext& context,
           std::span<double> lengths = {})
      : trip_(trip),
        plan_(trip.plan),
        estimate_(trip),
        budget_(context.budget),
        scratch_(context.workspace.Get<PolyanyaScratch>()),
        first_hop_(plan_.corners().size()),
        first_start_(first_hop_ + trip.view.hops().size()),
        first_target_(trip.targets.front().spot.polygon),
        last_target_(trip.targets.back().spot.polygon),
        lengths_(lengths),
        bound_(max_length) {
    scratch_.Begin(first_start_ + trip.starts.size());
    if (!lengths.empty()) {
      std::vector<bool> counted(lengths.size());
      for (const MeshTarget& target : trip.targets) counted[target.index] = true;
      unreached_ = std::count(counted.begin(), counted.end(), true);
    }
  }

  // False if the budget refuses.
  bool Run() {
    for (std::uint32_t i = 0; i < trip_.starts.size(); ++i) {
      Improves(first_start_ + i, 0);
      Open({{trip_.starts[i].inside}, 0, kNoRoot, first_start_ + i});
    }
    while (!scratch_.open.empty() && scratch_.open.top().priority < bound_) {
      const PolyanyaNode node = scratch_.open.Pop();
      root_id_ = node.root;
      root_ = scratch_.roots[node.root];
      if (root_.length > scratch_.shortest[root_.stop]) continue;
      if (!budget_.Expand() || !Expand(node.cone)) return false;
    }
    return true;
  }

  const MeshTarget* TraceArrival(MeshRoute& route) const {
    if (target_ == nullptr) return nullptr;
    Trace(last_root_, route);
    route.WalkTo(target_->SpotAt(trip_.view, arrival_));
    return target_;
  }

  void TraceProgress(MeshRoute& route) const {
    const auto& roots = scratch_.roots;
    const auto left = [&](const Root& root) { return estimate_.From(root.eye.at); };
    Trace(std::ranges::min_element(roots, {}, left) - roots.begin(), route);
  }

  // These three are what an Eye tells.
  void SeeWhole(PolygonId polygon) {
    SeeInside(polygon, [](Point2 /*point*/, bool /*computed*/) { return true; });
  }
  void SeeCone(const Cone& cone) {
    if (estimate_.MayLeadOn(cone.edge)) scratch_.cones.push_back(cone);
  }
  void SeeCorner(EdgeId wedge) {
    const std::uint32_t stop = plan_.edge(wedge).corner;
    const Point2 at = plan_.StartOf(wedge);
    const double length = root_.length + Distance(root_.eye.at, at);
    // A way that cannot turn here still shows that no longer one should.
    if (!Improves(stop, length)) return;
    const Floorplan::Corner& corner = plan_.corners()[stop];
    for (const Hand hand : {Hand::kLeft, Hand::kRight}) {
      const Eye eye = Eye::Turning(root_.eye.at, at, hand);
      const auto is_hidden = [&](VertexId vertex) {
        return Orientation(eye.behind, at, plan_.point(vertex)) == static_cast<int>(hand);
      };
      if (corner.full_circle ||
          (is_hidden(hand == Hand::kLeft ? corner.last_wall : corner.first_wall) &&
           is_hidden(EndOfTurn(wedge, hand)))) {
        Open({eye, length, root_id_, stop, wedge, hand});
      }
    }
  }

 private:
  bool Improves(std::uint32_t stop, double length) {
    double& shortest = scratch_.shortest[stop];
    if (length >= shortest) return false;
    if (shortest == HUGE_VAL) scratch_.reached.push_back(stop);
    shortest = length;
    return true;
  }

  void Open(const Root& root) {
    const auto id = static_cast<std::uint32_t>(scratch_.roots.size());
    scratch_.roots.push_back(root);
    scratch_.open.Push({root.length + estimate_.From(root.eye.at), id, {kNoEdge}});
  }

  // The far end of the first wall, or mouth of a dead end, that turning from the wedge comes to.
  VertexId EndOfTurn(EdgeId wedge, Hand hand) const {
    while (true) {
      const EdgeId side = hand == Hand::kLeft ? plan_.Previous(wedge) : wedge;
      const EdgeId twin = plan_.edge(side).twin;
      if (twin == kNoEdge || !estimate_.MayLeadOn(twin)) {
        return plan_.edge(hand == Hand::kLeft ? side : plan_.Next(side)).from;
      }
      wedge = hand == Hand::kLeft ? twin : plan_.Next(twin);
    }
  }

  bool Expand(Cone cone) {
    std::vector<Cone>& cones = scratch_.cones;
    cones.clear();
    if (cone.edge == kNoEdge) {
      LookFromRoot();
    } else {
      cones.push_back(cone);
    }
    // Nothing is gained by queueing a cone until it splits.
    while (cones.size() == 1) {
      if (!budget_.Work()) return false;
      cone = cones.back();
      cones.clear();
      SeeInside(plan_.edge(cone.edge).polygon,
                [&](Point2 point, bool computed) { return Holds(cone, point, computed); });
      root_.eye.LookThrough(plan_, cone, *this);
    }
    for (const Cone& part : cones) {
      const double priority = root_.length + EstimateThrough(part);
      if (priority < bound_) scratch_.open.Push({priority, root_id_, part});
    }
    return true;
  }

  void LookFromRoot() {
    if (root_.stop >= first_hop_) return root_.eye.LookAround(plan_, SpotOf(root_).polygon, *this);
    root_.eye.LookRound(plan_, root_.wedge, root_.hand, *this);
  }

  // Two cones that meet at a computed point may each compute it just inside the other.
  bool Holds(const Cone& cone, Point2 point, bool computed) const {
    const Eye& eye = root_.eye;
    if (!computed) return eye.Holds(plan_, cone.sides, point);
    constexpr double kSlack = kMeshEpsilon / 10;
    const Point2 right = eye.LineOf(plan_, cone.sides.right).direction();
    const Point2 left = eye.LineOf(plan_, cone.sides.left).direction();
    return Cross(right, point - eye.at) >= -kSlack * Length(right) &&
           Cross(left, point - eye.at) <= kSlack * Length(left);
  }

  double EstimateThrough(const Cone& cone) const {
    const Floorplan::Edge& edge = plan_.edge(cone.edge);
    const VertexId right_end = plan_.edge(edge.twin).from;
    const Point2 right = plan_.point(right_end);
    const Point2 left = plan_.point(edge.from);
    // If the edge is seen end on, rounding may put a crossing anywhere, so it is taken whole.
    const auto crossing = [&](VertexId side, Point2 otherwise) {
      const Point2 direction = root_.eye.LineOf(plan_, side).direction();
      const double across = Cross(direction, left - right);
      if (across <= 1e-6 * std::abs(Dot(direction, left - right))) return otherwise;
      return Between(right, left,
                     std::clamp(Cross(direction, root_.eye.at - right) / across, 0.0, 1.0));
    };
    return estimate_.Through(
        root_.eye.at, cone.sides.right == right_end ? right : crossing(cone.sides.right, right),
        cone.sides.left == edge.from ? left : crossing(cone.sides.left, left));
  }

  // The targets and the hops of a polygon.
  template <typename InSight>
  void SeeInside(PolygonId polygon, InSight in_sight) {
    if (polygon >= first_target_ && polygon <= last_target_) {
      for (const MeshTarget& target : trip_.TargetsIn(polygon)) {
        const Point2 point = target.NearestTo(plan_, root_.eye.at);
        if (in_sight(point, target.radius > 0)) Arrive(target, point);
      }
    }
    if (first_hop_ == first_start_) return;
    for (const MeshHop& hop : trip_.view.HopsFrom(polygon)) {
      const Point2 point = plan_.Inside(hop.from);
      const std::uint32_t stop = first_hop_ + (&hop - trip_.view.hops().data());
      const double length =
          root_.length + Distance(root_.eye.at, point) + hop.cost / trip_.view.cheapest_cost();
      if (in_sight(point, false) && Improves(stop, length)) {
        Open({{plan_.Inside(hop.to)}, length, root_id_, stop});
      }
    }
  }

  void Arrive(const MeshTarget& target, Point2 point) {
    const double length = root_.length + Distance(root_.eye.at, point);
    if (length >= bound_) return;
    if (lengths_.empty()) {
      bound_ = length;
      target_ = &target;
      arrival_ = point;
      last_root_ = root_id_;
      return;
    }
    double& known = lengths_[target.index];
    if (known == HUGE_VAL) {
      longest_ = std::max(longest_, length);
      if (--unreached_ == 0) bound_ = longest_;
    }
    known = std::min(known, length);
  }

  // For a start or a hop.
  const MeshSpot& SpotOf(const Root& root) const {
    return root.stop >= first_start_ ? trip_.starts[root.stop - first_start_].spot
                                     : trip_.view.hops()[root.stop - first_hop_].to;
  }

  void Trace(std::uint32_t last, MeshRoute& route) const {
    absl::InlinedVector<const Root*, 64> roots;
    for (; last != kNoRoot; last = roots.back()->parent) roots.push_back(&scratch_.roots[last]);
    for (; !roots.empty(); roots.pop_back()) {
      const Root& root = *roots.back();
      if (root.stop < first_hop_) {
        route.WalkTo(plan_.SpotAt(trip_.view, plan_.corners()[root.stop].first_wedge));
      } else if (root.stop < first_start_) {
        route.Take(trip_.view.hops()[root.stop - first_hop_]);
      } else {
        route.WalkTo(SpotOf(root));
      }
    }
  }

  const MeshTrip& trip_;
  const Floorplan& plan_;
  const MeshEstimate estimate_;
  Budget& budget_;
  PolyanyaScratch& scratch_;
  const std::uint32_t first_hop_;  // These two among the stops.
  const std::uint32_t first_start_;
  const PolygonId first_target_;
  const PolygonId last_target_;
  const std::span<double> lengths_;
  std::size_t unreached_ = 0;
  double longest_ = 0;

  Root root_ = {};  // Being looked from.
  std::uint32_t root_id_ = kNoRoot;

  double bound_;  // No route this long is wanted.
  const MeshTarget* target_ = nullptr;
  Point2 arrival_;
  std::uint32_t last_root_ = kNoRoot;
};

}  // namespace

const MeshTarget* SearchShortest(const MeshTrip& trip, double max_length, SearchContext& context,
                                 MeshRoute& route) {
  Polyanya search(trip, max_length, context);
  if (search.Run()) return search.TraceArrival(route);
  search.TraceProgress(route);
  return nullptr;
}

void SearchLengths(const MeshTrip& trip, SearchContext& context, std::span<double> lengths) {
  Polyanya(trip, HUGE_VAL, context, lengths).Run();
}

}  // namespace wayline::server

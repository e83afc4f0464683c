#include "server/index/overlay/cost_scale.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "server/spaces/square/step_length.h"

namespace wayline::server::overlay {
namespace {

// With a finer unit or a dearer step, ordinary trips would pass kInfinite.
constexpr int kMostUnitsInCheapest = 10;
constexpr int kMostUnitsInDearest = 1'000;
template <typename Cost>
constexpr Cost kDearestStep = (kInfinite<Cost> + 1) / 64;

std::optional<NarrowCost> AsWholeNumber(double number, double most) {
  const double whole = std::round(number);
  if (whole > most || std::abs(number - whole) > 1e-12 * number) return std::nullopt;
  return static_cast<NarrowCost>(whole);
}

WideCost AsWideCost(double cost) { return std::llround(cost * 0x1p32); }

template <typename Cost>
bool HoldsEveryCost(const CostScale<Cost>& scale, const MapView& view) {
  const MapContent& content = *view.snapshot()->content;
  for (int id = 0; id < content.legend().size(); ++id) {
    const double cost = view.CostOf(id);
    if (content.Count(id) == 0 || !std::isfinite(cost)) continue;
    if (!scale.OfTerrain(cost) || !scale.OfTerrain(cost + view.profile().wall_cost)) return false;
  }
  return std::ranges::all_of(view.hops().all(),
                             [&](const Hop& hop) { return scale.OfLink(hop.cost).has_value(); });
}

double CheapestOrOne(const MapView& view) {
  return std::isfinite(view.cheapest_cost()) ? view.cheapest_cost() : 1;
}

}  // namespace

template <typename Cost>
CostScale<Cost>::CostScale(double unit, const MapView& view)
    : unit_(unit),
      diagonal_length_(view.lattice().Length(DirectionOf({1, 1}))),
      typical_step_(OfTerrain(CheapestOrOne(view))->straight) {}

template <typename Cost>
std::optional<CostScale<Cost>> CostScale<Cost>::For(const MapView& view) {
  for (int units = 1; units <= kMostUnitsInCheapest; ++units) {
    const CostScale scale(CheapestOrOne(view) / units, view);
    if (HoldsEveryCost(scale, view)) return scale;
  }
  return std::nullopt;
}

template <typename Cost>
std::optional<StepPrices<Cost>> CostScale<Cost>::OfTerrain(double cost) const {
  if constexpr (std::is_same_v<Cost, WideCost>) {
    if (cost * diagonal_length_ >= static_cast<double>(kInfinite<Cost>) * 0x1p-32)
      return std::nullopt;
    return StepPrices<Cost>{AsWideCost(cost), AsWideCost(cost * diagonal_length_)};
  } else {
    const std::optional<Cost> units = AsWholeNumber(cost / unit_, kMostUnitsInDearest);
    if (!units) return std::nullopt;
    const Cost diagonal = diagonal_length_ == 1 ? kStraightLength : kDiagonalLength;
    return StepPrices<Cost>{*units * kStraightLength, *units * diagonal};
  }
}

template <typename Cost>
std::optional<Cost> CostScale<Cost>::OfLink(double cost) const {
  if constexpr (std::is_same_v<Cost, WideCost>) {
    return AsWideCost(cost);
  } else {
    return AsWholeNumber(cost / unit_ * kStraightLength, kInfinite<Cost> / 8.0);
  }
}

template <typename Cost>
StepPrices<Cost> CostScale<Cost>::RoundedDown(double cost) const {
  const auto at_most = [&](double length) {
    return static_cast<Cost>(std::min<double>(cost * length / ToCost(1), kDearestStep<Cost>));
  };
  return {at_most(1), at_most(diagonal_length_)};
}

template <typename Cost>
double CostScale<Cost>::ToCost(WideCost sum) const {
  return static_cast<double>(sum) *
         (std::is_same_v<Cost, WideCost> ? 0x1p-32 : unit_ / kStraightLength);
}

template class CostScale<NarrowCost>;
template class CostScale<WideCost>;

}  // namespace wayline::server::overlay

#include "server/agents/crowds/disc_grid.h"

#include <limits>
#include <numeric>
#include <utility>

namespace wayline::server::crowds {

DiscGrid::DiscGrid(std::span<const Body> bodies, double storey) : storey_(storey) {
  double smallest = std::numeric_limits<double>::infinity();
  for (const Body& body : bodies) smallest = std::min(smallest, body.radius);
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    const std::size_t layer = std::ilogb(body.radius / smallest) / 2;
    if (layer >= layers_.size()) layers_.resize(layer + 1);
    layers_[layer].largest_radius = std::max(layers_[layer].largest_radius, body.radius);
    layers_[layer].entries.push_back(
        {body.footing.at, body.footing.level, static_cast<float>(body.radius), i});
  }
  std::erase_if(layers_, [](const Layer& layer) { return layer.entries.empty(); });
  for (Layer& layer : layers_) layer.Sort();
}

void DiscGrid::Layer::Sort() {
  cells_per_length = 1 / (4 * largest_radius);
  while (side * side < 4 * entries.size()) side *= 2;
  const auto cell_of = [&](const Entry& entry) {
    return Wrapped(entry.at.y) * side + Wrapped(entry.at.x);
  };
  starts.assign(side * side + 1, 0);
  for (const Entry& entry : entries) ++starts[cell_of(entry)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Entry> sorted(entries.size());
  for (const Entry& entry : entries) sorted[--starts[cell_of(entry)]] = entry;
  entries = std::move(sorted);
}

}  // namespace wayline::server::crowds

#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "server/search/chart.h"
#include "server/spaces/map_view.h"
#include "server/world/derived_cache.h"

namespace wayline::server {

// What a lower bound has to know of a view's links: those that cost less than any walk between
// their ends could, gathered into a few bundles. So neither the work for each query nor that for
// each estimate grows with the number of links.
class Shortcuts : public Derived {
 public:
  static constexpr std::size_t kMaxBundles = 64;

  // Stands for hops from somewhere in one box of a chart to somewhere in another.
  struct Bundle {
    Box from;
    Box to;
    double price = 0;  // Of the cheapest.
  };

  // From the snapshot's cache, or else built now. The view must have links.
  static std::shared_ptr<const Shortcuts> Of(const MapView& view, Chart::Stacking stacking);

  Shortcuts(const MapView& view, const Chart& chart);

  const std::vector<Bundle>& bundles() const { return bundles_; }
  std::size_t bytes() const override { return bundles_.capacity() * sizeof(Bundle); }

 private:
  std::weak_ptr<const Hops> hops_;
  std::vector<Bundle> bundles_;
};

}  // namespace wayline::server

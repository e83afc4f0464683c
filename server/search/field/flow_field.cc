#include "server/search/field/flow_field.h"

#include <limits>

namespace wayline::server {

FlowField::FlowField(Rect area)
    : area_(area),
      tiling_{area.width, area.height},
      pages_(tiling_.count()),
      bytes_(pages_.size() * sizeof(pages_[0])) {}

const FlowField::Page& FlowField::BlankPage() {
  static const Page kBlank = [] {
    Page page;
    page.costs.fill(std::numeric_limits<double>::infinity());
    page.moves.fill(kNoWay);
    return page;
  }();
  return kBlank;
}

std::unique_ptr<FlowField::Page> FlowField::NewPage() {
  bytes_ += sizeof(Page);
  return std::make_unique<Page>(BlankPage());
}

}  // namespace wayline::server

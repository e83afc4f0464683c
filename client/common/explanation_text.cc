#include "client/common/explanation_text.h"

#include "client/common/output.h"
#include "client/common/text.h"

namespace wayline::cli {

std::string WhyNotFound(const v1::PathAnswer& path, const v1::ExplainAnswer& explanation) {
  if (explanation.cause() == v1::CAUSE_UNSPECIFIED) {
    switch (path.reason()) {
      case v1::REASON_MAX_COST:
        return "There is a path, but the one found costs more than the most allowed.";
      case v1::REASON_BUDGET:
        return "There is a path, but the search used up its expansions before it found one.";
      case v1::REASON_GAVE_UP:
        return "There is a path, but this algorithm gave up; 'auto' finds it.";
      default:
        break;
    }
  }
  std::string text = Printable(explanation.summary());
  if (explanation.region_cells() > 0) {
    text += " The unit can reach " + Count(explanation.region_cells(), "cell") + ".";
  }
  return text;
}

}  // namespace wayline::cli

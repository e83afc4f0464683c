#include "client/common/explanation_text.h"

#include "client/common/output.h"
#include "client/common/text.h"

namespace wayline::cli {

std::string WhyNotFound(const v1::PathAnswer& path, const v1::ExplainAnswer& explanation) {
  if (explanation.reason() == v1::REASON_UNSPECIFIED && path.reason() != v1::REASON_UNSPECIFIED) {
    return "There is a path, but this search ended before it found one.";
  }
  std::string text = Printable(explanation.summary());
  if (explanation.region_cells() > 0) {
    text += " The unit can reach " + Count(explanation.region_cells(), "cell") + ".";
  }
  return text;
}

}  // namespace wayline::cli

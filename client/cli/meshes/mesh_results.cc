#include "client/cli/meshes/mesh_results.h"

#include <fmt/core.h>

#include "client/cli/maps/map_text.h"
#include "client/common/points.h"
#include "client/common/text.h"
#include "wayline/results.h"

namespace wayline::cli {

void AddMeshPointKeys(const v1::Result& result, const v1::Layout& layout, Json& row) {
  const v1::MeshPointAnswer& answer = result.mesh_point();
  row.Set("point", answer.has_point() ? PointJson(answer.point()) : Json())
      .Set("symbol", answer.has_point() ? SymbolOf(layout, answer.terrain()) : Json());
}

void AddRaycastKeys(const v1::Result& result, Json& row) {
  const v1::MeshRaycastAnswer& answer = result.mesh_raycast();
  const bool cast = !result.has_error() && answer.reason() == v1::REASON_UNSPECIFIED;
  row.Set("clear", result.has_error() ? Json() : answer.clear())
      .Set("point", cast ? PointJson(answer.point()) : Json())
      .Set("fraction", cast ? answer.fraction() : Json())
      .Set("normal", cast && !answer.clear() ? PointJson(answer.normal()) : Json());
}

void AddMeshValidateKeys(const v1::Result& result, Json& row) {
  const v1::MeshValidateAnswer& answer = result.mesh_validate();
  const bool stopped = !result.has_error() && !answer.valid();
  row.Set("valid", result.has_error() ? Json() : answer.valid())
      .Set("cost", answer.valid() ? answer.cost() : Json())
      .Set("blocker", stopped ? PointJson(answer.blocker()) : Json())
      .Set("leg_index", stopped ? answer.leg_index() : Json());
}

std::string DescribeAnswer(const v1::MeshPointAnswer& answer, const v1::Layout& layout) {
  if (!answer.has_point()) return fmt::format("no ground there ({})", NameOf(answer.reason()));
  if (layout.legend().empty()) return PointText(answer.point());
  return fmt::format("{} on '{}'", PointText(answer.point()),
                     Printable(SymbolOf(layout, answer.terrain())));
}

std::string DescribeAnswer(const v1::MeshRaycastAnswer& answer) {
  if (answer.reason() != v1::REASON_UNSPECIFIED) {
    return fmt::format("no line ({})", NameOf(answer.reason()));
  }
  if (answer.clear()) return "clear to " + PointText(answer.point());
  return fmt::format("blocked at {}, {:.1f}% of the way, by a wall that faces {}",
                     PointText(answer.point()), 100 * answer.fraction(),
                     PointText(answer.normal()));
}

std::string DescribeAnswer(const v1::MeshValidateAnswer& answer) {
  if (answer.valid()) return fmt::format("valid, cost {:.3f}", answer.cost());
  return fmt::format("invalid: leg {} is stopped at {}", answer.leg_index(),
                     PointText(answer.blocker()));
}

}  // namespace wayline::cli

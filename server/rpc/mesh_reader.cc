#include "server/rpc/mesh_reader.h"

#include <fmt/core.h>

namespace wayline::server {
namespace {

using Coordinates = google::protobuf::RepeatedField<double>;

Point3 Checked(Point3 point, std::string_view what, FieldReader& read) {
  read.Note(CheckPoint(point, what));
  return point;
}

Point3 ReadPoint(const v1::Vector3& point, std::string_view what, FieldReader& read) {
  return Checked(FromProto(point), what, read);
}

template <typename Points>
Points ReadPoints(const Coordinates& xyz, std::string_view field, FieldReader& read) {
  Points points;
  if (xyz.empty() || xyz.size() % 3 != 0) {
    read.Refuse(fmt::format("`{}` has {} numbers, but must hold x, y and z of one point or more",
                            field, xyz.size()));
  }
  const std::string what = fmt::format("a point of `{}`", field);
  for (int i = 0; i < xyz.size() && read.fault().ok(); i += 3) {
    points.push_back(Checked({xyz[i], xyz[i + 1], xyz[i + 2]}, what, read));
  }
  return points;
}

MeshPathQuery ReadMeshPath(const v1::MeshPathQuery& path, FieldReader& read) {
  MeshPathQuery out = {.start = ReadPoint(path.start(), "the start", read),
                       .range = read.Amount(path.range(), "the range")};
  if (path.goals().empty()) read.Refuse("the query has no goals");
  if (!read.FewEnough(path.goals_size(), "goals")) return out;
  for (const v1::Vector3& goal : path.goals()) out.goals.push_back(ReadPoint(goal, "a goal", read));
  return out;
}

MeshValidateQuery ReadMeshValidate(const v1::MeshValidateQuery& validate, FieldReader& read) {
  if (const std::size_t points = validate.xyz_size() / 3; points > kMaxValidatedPoints) {
    read.Refuse(
        fmt::format("the path has {} points, but the limit is {}", points, kMaxValidatedPoints));
  }
  return {ReadPoints<std::vector<Point3>>(validate.xyz(), "xyz", read),
          FieldReader::Links(validate.links())};
}

MeshMatrixQuery ReadMeshMatrix(const v1::MeshMatrixQuery& matrix, FieldReader& read) {
  read.FewEnough(matrix.starts_xyz_size() / 3, "starts");
  read.FewEnough(matrix.goals_xyz_size() / 3, "goals");
  MeshMatrixQuery out = {ReadPoints<std::vector<Point3>>(matrix.starts_xyz(), "starts_xyz", read),
                         ReadPoints<MeshGoals>(matrix.goals_xyz(), "goals_xyz", read),
                         matrix.assign(), matrix.omit_costs()};
  read.CheckMatrix(out, out.goals.size());
  return out;
}

}  // namespace

std::optional<MeshQuestion> ReadMeshQuestion(const v1::Query& query, FieldReader& read) {
  const auto point = [&](const v1::Vector3& position, std::string_view what) {
    return ReadPoint(position, what, read);
  };
  switch (query.kind_case()) {
    case v1::Query::kMeshPath:
      return ReadMeshPath(query.mesh_path(), read);
    case v1::Query::kMeshNearest:
      return MeshNearestQuery{point(query.mesh_nearest().position(), "the position")};
    case v1::Query::kMeshHeight:
      return MeshHeightQuery{point(query.mesh_height().position(), "the position")};
    case v1::Query::kMeshRaycast:
      return MeshRaycastQuery{point(query.mesh_raycast().from(), "the start"),
                              point(query.mesh_raycast().to(), "the end")};
    case v1::Query::kMeshReachable:
      return MeshReachableQuery{point(query.mesh_reachable().start(), "the start"),
                                point(query.mesh_reachable().goal(), "the goal")};
    case v1::Query::kMeshRandomPoint:
      return MeshRandomPointQuery{point(query.mesh_random_point().start(), "the start"),
                                  read.Amount(query.mesh_random_point().radius(), "the radius"),
                                  query.mesh_random_point().seed()};
    case v1::Query::kMeshValidate:
      return ReadMeshValidate(query.mesh_validate(), read);
    case v1::Query::kMeshMatrix:
      return ReadMeshMatrix(query.mesh_matrix(), read);
    case v1::Query::kExplain:
      if (!query.explain().has_mesh_path()) return std::nullopt;
      return Why<MeshPathQuery>{ReadMeshPath(query.explain().mesh_path(), read),
                                query.explain().omit_region()};
    default:
      return std::nullopt;
  }
}

MeshPathOptions ReadMeshOptions(const v1::MeshOptions& options, FieldReader& read) {
  read.Note(RefuseUnknownFields(options));
  MeshPathOptions out = {.follow_ground = options.follow_ground()};
  if (options.has_snap_radius()) {
    out.snap_radius = read.Amount(options.snap_radius(), "the snap radius", kMaxMeshCoordinate);
  }
  return out;
}

}  // namespace wayline::server

#include <fmt/core.h>

#include "server/catalog/catalog.h"
#include "server/rpc/convert.h"
#include "server/rpc/gated_service.h"
#include "server/rpc/paging.h"
#include "server/rpc/result_writer.h"
#include "server/rpc/services.h"
#include "server/runtime/engine.h"
#include "server/runtime/placing.h"
#include "wayline/v1/seekers.grpc.pb.h"

namespace wayline::server {
namespace {

void WriteInfo(const SeekerInfo& info, v1::SeekerInfo& out) {
  out.set_id(info.id);
  for (const std::string_view method : info.methods) out.add_algorithms(std::string(method));
  out.set_queries(info.queries);
  out.set_state_bytes(info.bytes);
  out.set_idle_ms(info.idle / std::chrono::milliseconds(1));
}

void AppendPlace(const Floors& floors, Cell cell, PackedCells& xy, PackedCells& floor_of_each) {
  const Place place = floors.ToPlace(cell);
  AppendPacked({&place.cell, 1}, xy);
  if (floors.count() > 1) floor_of_each.Add(place.floor);
}

void WriteValues(const Floors& floors, const std::vector<std::pair<Cell, float>>& values,
                 v1::CellValues& out) {
  for (const auto& [cell, value] : values) {
    AppendPlace(floors, cell, *out.mutable_xy(), *out.mutable_floors());
    out.add_values(value);
  }
}

void WriteReport(const SeekerReport& report, v1::GetSeekerResponse& out) {
  for (const Cell cell : report.trail) {
    AppendPlace(report.floors, cell, *out.mutable_trail_xy(), *out.mutable_trail_floors());
  }
  WriteValues(report.floors, report.pheromones, *out.mutable_pheromones());
  WriteValues(report.floors, report.crossings, *out.mutable_crossings());
  for (const SeekerReport::Particle& particle : report.particles) {
    v1::Particle& added = *out.add_particles();
    ToProto(particle.position, *added.mutable_position());
    ToProto(particle.velocity, *added.mutable_velocity_cells_per_step());
    ToProto(particle.best_position, *added.mutable_best_position());
    added.set_floor(particle.floor);
  }
  for (const SeekerReport::VirtualObstacle& obstacle : report.virtual_obstacles) {
    v1::VirtualObstacle& added = *out.add_virtual_obstacles();
    ToProto(obstacle.position, *added.mutable_position());
    added.set_radius_cells(obstacle.radius);
    added.set_floor(obstacle.floor);
  }
}

class SeekerService final : public GatedService<v1::SeekerService> {
 public:
  explicit SeekerService(const Backend& backend)
      : GatedService(backend.gate), catalog_(backend.catalog), seekers_(backend.engine.seekers()) {
    Unary(Access::kRead, &SeekerService::AnswerListSeekers);
    Unary(Access::kRead, &SeekerService::AnswerGetSeeker);
    Unary(Access::kRead, &SeekerService::AnswerReleaseSeekers);
  }

 private:
  absl::Status AnswerListSeekers(const v1::ListSeekersRequest& request,
                                 v1::ListSeekersResponse& response) {
    const absl::StatusOr<int> size = PageSize(request.page_size());
    if (!size.ok()) return size.status();
    const auto page = seekers_.List(request.map(), request.page_token(), *size + 1, Clock::now());
    response.set_next_page_token(
        FillPage(page, *size, *response.mutable_seekers(), &v1::SeekerInfo::id, WriteInfo));
    return absl::OkStatus();
  }

  absl::Status AnswerGetSeeker(const v1::GetSeekerRequest& request,
                               v1::GetSeekerResponse& response) {
    Floors floors(1, 1);
    if (const auto map = catalog_.Get(request.map(), 0, {}); map.ok()) {
      if ((*map)->content) floors = (*map)->content->floors();
      absl::Status known = CheckFeatures(FeaturesFromProto(request.features()), **map);
      if (!known.ok()) return known;
    }
    const auto found = seekers_.Inspect({request.map(), request.id()}, Clock::now(), floors);
    if (!found) {
      return absl::NotFoundError(fmt::format(
          "no seeker '{}' has state on the map '{}'; it may have expired or been released",
          request.id(), request.map()));
    }
    WriteInfo(found->first, *response.mutable_seeker());
    WriteReport(found->second, response);
    return absl::OkStatus();
  }

  // The read role is enough: it is what makes seekers, and losing one costs only time.
  absl::Status AnswerReleaseSeekers(const v1::ReleaseSeekersRequest& request,
                                    v1::ReleaseSeekersResponse& response) {
    if (request.all() && !request.ids().empty()) {
      return absl::InvalidArgumentError("give either seeker ids or `all`, not both");
    }
    std::size_t released = request.all() ? seekers_.ReleaseMap(request.map()) : 0;
    for (const std::string& id : request.ids()) released += seekers_.Release({request.map(), id});
    response.set_released(released);
    return absl::OkStatus();
  }

  Catalog& catalog_;
  SeekerTable& seekers_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSeekerService(const Backend& backend) {
  return std::make_unique<SeekerService>(backend);
}

}  // namespace wayline::server

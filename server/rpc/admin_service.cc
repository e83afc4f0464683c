#include <fmt/core.h>

#include <ctime>
#include <random>

#include "server/catalog/catalog.h"
#include "server/rpc/gated_service.h"
#include "server/rpc/services.h"
#include "server/runtime/engine.h"
#include "server/runtime/process_memory.h"
#include "wayline/v1/admin.grpc.pb.h"

namespace wayline::server {
namespace {

std::chrono::nanoseconds ProcessCpuTime() {
  timespec used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

class AdminService final : public GatedService<v1::AdminService> {
 public:
  AdminService(const Backend& backend, ServerFacts facts)
      : GatedService(backend.gate), backend_(backend), facts_(std::move(facts)) {
    Unary(Access::kRead, &AdminService::Report, CallKind::kStatus);
  }

 private:
  absl::Status Report(const v1::GetStatusRequest& /*request*/, v1::GetStatusResponse& status) {
    Engine& engine = backend_.engine;
    const CatalogStats catalog = backend_.catalog.Stats();
    status.set_version(facts_.version);
    status.set_instance(instance_);
    status.set_uptime_seconds((Clock::now() - started_) / std::chrono::seconds(1));
    status.set_ready(facts_.ready());
    status.set_store(std::string(catalog.store_kind));
    status.set_store_available(catalog.store_available);
    status.set_workers(engine.options().threads);
    status.set_maps_loaded(catalog.maps_loaded);
    status.set_streams(backend_.gate.streams());
    status.set_seekers(engine.seekers().size());
    status.set_queries_queued(engine.queued_queries());
    status.set_queries_answered(engine.metrics().answered());
    status.set_queries_failed(engine.metrics().failed());
    status.set_map_bytes(catalog.bytes);
    status.set_derived_bytes(DerivedCache::TotalBytes());
    status.set_seeker_bytes(engine.seekers().bytes());
    status.set_resident_bytes(ResidentBytes());
    status.set_cpu_ns(ProcessCpuTime().count());
    status.mutable_limits()->insert(facts_.limits.begin(), facts_.limits.end());
    return absl::OkStatus();
  }

  const Backend& backend_;
  const ServerFacts facts_;
  const std::string instance_ = fmt::format("{:08x}", std::random_device()());
  const Clock::time_point started_ = Clock::now();
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAdminService(const Backend& backend, ServerFacts facts) {
  return std::make_unique<AdminService>(backend, std::move(facts));
}

}  // namespace wayline::server

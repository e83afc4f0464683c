#include "server/rpc/health.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>

#include "wayline/v1/admin.grpc.pb.h"
#include "wayline/v1/maps.grpc.pb.h"
#include "wayline/v1/paths.grpc.pb.h"
#include "wayline/v1/seekers.grpc.pb.h"
#include "wayline/v1/watch.grpc.pb.h"

namespace wayline::server {

void ReportServicesHealthy(grpc::Server& server) {
  for (const char* name :
       {v1::AdminService::service_full_name(), v1::MapService::service_full_name(),
        v1::PathService::service_full_name(), v1::SeekerService::service_full_name(),
        v1::WatchService::service_full_name()}) {
    server.GetHealthCheckService()->SetServingStatus(name, true);
  }
}

}  // namespace wayline::server

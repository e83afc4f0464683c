#pragma once

namespace grpc {
class Server;
}

namespace wayline::server {

// Has gRPC's health service say SERVING for each of Wayline's services, by its full name.
void ReportServicesHealthy(grpc::Server& server);

}  // namespace wayline::server

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/rpc/backend.h"

namespace grpc {
class Service;
}

namespace wayline::server {

// `backend` must outlive each of these.
std::unique_ptr<grpc::Service> MakePathService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeSeekerService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeWatchService(const Backend& backend);

// What the status call reports that the backend does not know.
struct ServerFacts {
  std::string version;
  std::map<std::string, std::uint64_t> limits;  // By flag.
  std::function<bool()> ready;
};
std::unique_ptr<grpc::Service> MakeAdminService(const Backend& backend, ServerFacts facts);

}  // namespace wayline::server

#pragma once

#include <memory>

#include "server/rpc/backend.h"

namespace grpc {
class Service;
}

namespace wayline::server {

std::unique_ptr<grpc::Service> MakeMapService(const Backend& backend);

}  // namespace wayline::server

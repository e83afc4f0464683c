#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/eventually.h"
#include "tests/support/postgres_cluster.h"
#include "tests/support/server_process.h"
#include "tests/support/unused_port.h"

namespace wayline::test {

inline std::string DeployFile(const std::string& name) {
  return fmt::format("{}/deploy/{}", std::getenv("WAYLINE_SOURCE_DIR"), name);
}

// Three replicas on PostgreSQL behind HAProxy, with the configuration that deploy/ ships.
class Cluster {
 public:
  Cluster() {
    const std::string store = PostgresCluster::Get().NewDatabase();
    std::vector<std::string> environment = {"WAYLINE_PROXY=" + address_};
    for (int number = 1; number <= 3; ++number) {
      const int http_port = UnusedPort();
      auto replica = std::make_unique<ServerProcess>(std::vector<std::string>{
          "--store", store, "--http-listen", fmt::format("127.0.0.1:{}", http_port)});
      environment.push_back(fmt::format("WAYLINE_REPLICA_{}={}", number, replica->address()));
      environment.push_back(fmt::format("WAYLINE_HTTP_PORT_{}={}", number, http_port));
      const std::string instance = replica->Connect().GetStatus().value().instance();
      replicas[instance] = std::move(replica);
    }
    proxy_.emplace(
        std::vector<std::string>{"/usr/sbin/haproxy", "-db", "-f", DeployFile("haproxy.cfg")},
        environment);
    AwaitProxy();
  }

  const std::string& address() const { return address_; }
  Client Connect() const {
    return ServerProcess::Connect(
        {.address = address_, .connect_timeout = std::chrono::seconds(2)});
  }

  std::map<std::string, std::unique_ptr<ServerProcess>> replicas;  // By first instance id.

 private:
  void AwaitProxy() const {
    absl::Status status;
    if (Eventually([&] { return (status = Connect().GetStatus().status()).ok(); })) return;
    throw std::runtime_error(fmt::format("{}; HAProxy:\n{}", status.ToString(), proxy_->errors()));
  }

  const std::string address_ = fmt::format("127.0.0.1:{}", UnusedPort());
  std::optional<ChildProcess> proxy_;
};

inline std::string InstanceOf(const Client& client) {
  const auto status = client.GetStatus();
  return status.ok() ? status->instance() : "";
}

// A route to each replica, by its instance id.
inline std::map<std::string, Client> RoutesToEach(const Client& client,
                                                  const std::string& pattern = "match-{}") {
  std::map<std::string, Client> routes;
  int number = 0;
  EXPECT_TRUE(Eventually([&] {
    const Client route = client.WithRoute(fmt::format(fmt::runtime(pattern), number++));
    if (const std::string instance = InstanceOf(route); !instance.empty()) {
      routes.emplace(instance, route);
    }
    return routes.size() == 3;
  }));
  return routes;
}

}  // namespace wayline::test

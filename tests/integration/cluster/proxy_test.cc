#include <gmock/gmock.h>
#include <poll.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/integration/cluster/cluster.h"
#include "tests/integration/cluster/loopback_socket.h"

namespace wayline::test {
namespace {

using namespace std::string_literals;

// Answers every DNS question with the address 127.0.0.`host`.
class NameServer {
 public:
  const std::string& address() const { return socket_.address(); }

  std::atomic<char> host = 1;

 private:
  void Answer() {
    constexpr std::size_t kHeaderBytes = 12;
    std::string message(512, '\0');
    sockaddr_in asker{};
    socklen_t size = sizeof asker;
    auto* from = reinterpret_cast<sockaddr*>(&asker);
    recvfrom(socket_.file(), message.data(), message.size(), 0, from, &size);
    message.resize(message.find('\0', kHeaderBytes) + 5);  // The name, its type and its class.
    message.replace(2, 10, "\x81\x80\0\1\0\1\0\0\0\0"s);   // One question and one answer.
    message += "\xc0\x0c\0\1\0\1\0\0\0\1\0\4\x7f\0\0"s + host.load();
    sendto(socket_.file(), message.data(), message.size(), 0, from, size);
  }

  LoopbackSocket socket_{SOCK_DGRAM};
  std::jthread thread_{[this](const std::stop_token& stop) {
    pollfd waiting{.fd = socket_.file(), .events = POLLIN};
    while (!stop.stop_requested()) {
      if (poll(&waiting, 1, 20) > 0) Answer();
    }
  }};
};

TEST(Proxy, SpreadsKeysThatDifferOnlyBesideACommaOrNearTheirEnd) {
  const Cluster cluster;
  for (const std::string& pattern : {"zone,{}"s, "{},zone"s, std::string(150, 'z') + "{}"}) {
    EXPECT_EQ(RoutesToEach(cluster.Connect(), pattern).size(), 3) << pattern;
  }
}

TEST(Proxy, CarriesManyRoutesOnOneConnection) {
  const Cluster cluster;
  const Client client = cluster.Connect();
  ASSERT_EQ(RoutesToEach(client).size(), 3);
  ASSERT_TRUE(PutRows(client, "m", {".."}).ok());
  std::vector<Client> routes;
  for (int number = 0; number < 150; ++number) {
    routes.push_back(client.WithRoute(std::to_string(number)));
    ASSERT_TRUE(routes.back().FindPath("m", {0, 0}, {1, 0}).ok()) << number;
  }
}

TEST(Proxy, AnOpenStreamLeavesAFrozenReplica) {
  const Cluster cluster;
  const auto [instance, route] = *RoutesToEach(cluster.Connect()).begin();
  ASSERT_TRUE(PutRows(route, "m", {".."}).ok());
  ASSERT_TRUE(route.FindPath("m", {0, 0}, {1, 0}).ok());
  cluster.replicas.at(instance)->Signal(SIGSTOP);
  EXPECT_TRUE(Eventually([&client = route] { return client.FindPath("m", {0, 0}, {1, 0}).ok(); }));
}

TEST(Proxy, FindsAReplicaThatComesBackAtAnotherAddress) {
  NameServer names;
  const int port = UnusedPort();
  const int http_port = UnusedPort();
  const std::string address = fmt::format("127.0.0.1:{}", UnusedPort());
  const std::string nobody = std::to_string(UnusedPort());
  const ChildProcess proxy(
      {"/usr/sbin/haproxy", "-db", "-f", DeployFile("haproxy.cfg")},
      {"WAYLINE_PROXY=" + address, "WAYLINE_DNS=" + names.address(),
       fmt::format("WAYLINE_REPLICA_1=localhost:{}", port),
       fmt::format("WAYLINE_HTTP_PORT_1={}", http_port), "WAYLINE_REPLICA_2=127.0.0.1:" + nobody,
       "WAYLINE_HTTP_PORT_2=" + nobody, "WAYLINE_REPLICA_3=127.0.0.1:" + nobody,
       "WAYLINE_HTTP_PORT_3=" + nobody});
  const Client client = ServerProcess::Connect({.address = address});
  for (const int host : {1, 2}) {
    const ServerProcess replica({"--listen", fmt::format("127.0.0.{}:{}", host, port),
                                 "--http-listen", fmt::format("127.0.0.{}:{}", host, http_port)});
    names.host = static_cast<char>(host);
    EXPECT_TRUE(Eventually([&] { return !InstanceOf(client).empty(); })) << proxy.errors();
  }
}

}  // namespace
}  // namespace wayline::test

#include <gmock/gmock.h>

#include <csignal>
#include <string>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

// Both are field 1 of their message.
constexpr const char* kServing = "\x08\x01";
constexpr const char* kNotServing = "\x08\x02";

std::string HealthRequest(const std::string& service) {
  return "\x0a" + std::string(1, static_cast<char>(service.size())) + service;
}

TEST(Health, KnowsEachServiceByName) {
  const ServerProcess server;
  for (const std::string name : {"Admin", "Map", "Path", "Seeker", "Watch", "NoSuch"}) {
    RawCall check(server, "/grpc.health.v1.Health/Check");
    check.Write(HealthRequest("wayline.v1." + name + "Service"));
    EXPECT_EQ(check.Read().value_or("unknown"), name == "NoSuch" ? "unknown" : kServing) << name;
  }
}

TEST(Health, AWatcherHearsOfSigterm) {
  const ServerProcess server({"--shutdown-delay-ms", "3600000"});
  RawCall watch(server, "/grpc.health.v1.Health/Watch");
  watch.Write(HealthRequest("wayline.v1.PathService"));
  ASSERT_EQ(watch.Read(), kServing);
  server.Signal(SIGTERM);
  EXPECT_EQ(watch.Read(), kNotServing);
}

TEST(Health, NeitherAWatcherNorReflectionHoldsUpAStop) {
  ServerProcess server({"--shutdown-timeout-ms", "3600000"});
  RawCall reflection(server, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo");
  reflection.Write("\x3a\x01*");  // list_services
  ASSERT_TRUE(reflection.Read());
  RawCall watch(server, "/grpc.health.v1.Health/Watch");
  watch.Write(HealthRequest("wayline.v1.PathService"));
  ASSERT_EQ(watch.Read(), kServing);
  EXPECT_EQ(server.Terminate(), 0) << server.log();
  EXPECT_EQ(watch.Finish().error_code(), grpc::UNAVAILABLE);
}

}  // namespace
}  // namespace wayline::test

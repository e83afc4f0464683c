#include <gmock/gmock.h>

#include <csignal>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* kReflection =
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
constexpr const char* kListServices = "\x3a\x01*";  // ServerReflectionRequest{list_services: "*"}

// Every method in the proto, so that a new one cannot be left unguarded.
std::vector<std::string> EveryMethod() {
  std::vector<std::string> methods;
  for (const auto* message :
       {v1::MapInfo::descriptor(), v1::Batch::descriptor(), v1::SeekerInfo::descriptor(),
        v1::Patch::descriptor(), v1::GetStatusRequest::descriptor()}) {
    const auto& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i) {
      methods.push_back("/" + service.full_name() + "/" + service.method(i)->name());
    }
  }
  return methods;
}

grpc::StatusCode CodeOfEmptyCall(const ServerProcess& server, const std::string& method,
                                 const std::string& token) {
  RawCall call(server, method, token);
  call.Write("");
  return call.Finish().error_code();
}

TEST(Access, EveryMethodButHealthNeedsATokenAndChangesNeedAWriter) {
  const ScratchFolder folder;
  const ServerProcess server({"--token-file", folder.Write("tokens", "read reader-secret\n")});
  for (const std::string& method : EveryMethod()) {
    for (const char* token : {"", "wrong-secret"}) {
      EXPECT_EQ(CodeOfEmptyCall(server, method, token), grpc::UNAUTHENTICATED) << method;
    }
  }
  for (const std::string method : {"PutMap", "EditMap", "ForkMap", "DeleteMap"}) {
    EXPECT_EQ(CodeOfEmptyCall(server, "/wayline.v1.MapService/" + method, "reader-secret"),
              grpc::PERMISSION_DENIED)
        << method;
  }
  EXPECT_EQ(CodeOfEmptyCall(server, "/grpc.health.v1.Health/Check", ""), grpc::OK);
  for (const std::string token : {"", "reader-secret"}) {
    RawCall reflection(server, kReflection, token);
    reflection.Write(kListServices);
    EXPECT_EQ(reflection.Read().value_or("").find("wayline.v1.PathService") == std::string::npos,
              token.empty());
  }
  EXPECT_THAT(server.log(), ::testing::Not(HasSubstr("secret")));
}

TEST(Access, SighupReloadsTokensAlsoForOpenStreamsAndKeepsThemIfTheFileIsBad) {
  const ScratchFolder folder;
  const ServerProcess server({"--token-file", folder.Write("tokens", "read old\n")});
  const auto knows = [&](const char* token) {
    return CodeOfEmptyCall(server, "/wayline.v1.AdminService/GetStatus", token) == grpc::OK;
  };
  RawCall stream(server, kStreamBatches, "old");
  stream.Write(StreamRequest({}));
  ASSERT_TRUE(stream.Read());

  folder.Write("tokens", "nonsense\n");
  server.Signal(SIGHUP);
  ASSERT_TRUE(Eventually([&] { return server.log().find("tokens:1:") != std::string::npos; }));
  EXPECT_TRUE(knows("old"));

  folder.Write("tokens", "read new\n");
  server.Signal(SIGHUP);
  ASSERT_TRUE(Eventually([&] { return knows("new"); }));
  stream.Write(StreamRequest({}));
  EXPECT_EQ(stream.Finish().error_code(), grpc::UNAUTHENTICATED);
}

TEST(Access, AStrangersRequestIsRefusedUnread) {
  const ScratchFolder folder;
  const ServerProcess server({"--token-file", folder.Write("tokens", "read known\n")});
  for (const auto& [token, code] :
       {std::pair{"", grpc::UNAUTHENTICATED}, {"known", grpc::INVALID_ARGUMENT}}) {
    RawCall call(server, "/wayline.v1.PathService/AnswerBatch", token);
    call.Write("\xff\xff not a request");
    EXPECT_EQ(call.Finish().error_code(), code);
  }
}

TEST(Access, AWithdrawnTokenCannotFinishItsUpload) {
  const ScratchFolder folder;
  const ServerProcess server({"--token-file", folder.Write("tokens", "write old\nread new\n")});
  ClientOptions options = server.options();
  options.token = "new";
  v1::PutMapRequest part;
  part.mutable_header()->set_name("m");
  part.mutable_header()->mutable_layout()->set_width(1);
  part.mutable_header()->mutable_layout()->set_height(1);
  RawCall upload(server, "/wayline.v1.MapService/PutMap", "old");
  upload.Write(part.SerializeAsString());
  ASSERT_TRUE(
      Eventually([&] { return ServerProcess::Connect(options).GetStatus()->streams() == 1; }));
  folder.Write("tokens", "read new\n");
  server.Signal(SIGHUP);
  ASSERT_TRUE(Eventually([&] { return server.log().find("read 1 tokens") != std::string::npos; }));
  part.set_cells(std::string(1, '\0'));
  upload.Write(part.SerializeAsString());
  EXPECT_EQ(upload.Finish().error_code(), grpc::UNAUTHENTICATED);
}

// Writes NAME.pem and NAME.key, self-signed for 127.0.0.1, and returns the path without its suffix.
std::string MakeCertificate(const ScratchFolder& folder, const std::string& name) {
  std::string path = folder.PathOf(name);
  const ProgramResult made =
      RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-nodes", "-days", "2", "-subj", "/CN=" + name, "-addext",
                  "subjectAltName=IP:127.0.0.1", "-keyout", path + ".key", "-out", path + ".pem"});
  EXPECT_EQ(made.exit_status, 0) << made.err;
  return path;
}

TEST(Access, TlsKeepsOutPlainTextAndMutualTlsKeepsOutStrangers) {
  const ScratchFolder folder;
  const std::string host = MakeCertificate(folder, "host");
  const std::string game = MakeCertificate(folder, "game");
  const std::string stranger = MakeCertificate(folder, "stranger");
  const auto lets_in = [](const ServerProcess& server, bool expected, const std::string& trusted,
                          const std::string& own) {
    ClientOptions options = server.options();
    options.connect_timeout = std::chrono::milliseconds(expected ? 30'000 : 500);
    if (!trusted.empty()) options.tls_ca_file = trusted + ".pem";
    if (!own.empty()) options.tls_cert_file = own + ".pem", options.tls_key_file = own + ".key";
    EXPECT_EQ(ServerProcess::Connect(options).GetStatus().ok(), expected) << trusted << " " << own;
  };
  std::vector<std::string> flags = {"--tls-cert", host + ".pem", "--tls-key", host + ".key"};
  const ServerProcess tls(flags);
  lets_in(tls, true, host, "");
  lets_in(tls, false, "", "");
  lets_in(tls, false, stranger, "");

  flags.insert(flags.end(), {"--tls-client-ca", game + ".pem"});
  const ServerProcess mutual(flags);
  lets_in(mutual, true, host, game);
  lets_in(mutual, false, host, "");
  lets_in(mutual, false, host, stranger);
}

}  // namespace
}  // namespace wayline::test

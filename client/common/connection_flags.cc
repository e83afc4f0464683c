#include "client/common/connection_flags.h"

namespace wayline::cli {

void AddConnectionFlags(Command& command, ClientOptions* options) {
  const auto seconds = [](std::chrono::duration<double> time) {
    return FormatNumber(time.count());
  };
  command.Section("Connection");
  command.Add("--server ADDRESS", &options->address, "HOST:PORT or unix:PATH; or WAYLINE_SERVER");
  command
      .Add("--token TOKEN", &options->token,
           "A bearer token; or WAYLINE_TOKEN, which other users cannot see")
      .Default("");
  command.Add("--route KEY", &options->route,
              "Behind a proxy, one key reaches one replica; or WAYLINE_ROUTE");
  command.Add("--tls", &options->tls, "Use TLS, as each flag below does too; or WAYLINE_TLS=1");
  command.Add("--tls-ca FILE", &options->tls_ca_file,
              "Trust this authority, not the system's; or WAYLINE_TLS_CA");
  command.Add("--tls-cert FILE", &options->tls_cert_file,
              "A client certificate, for mutual TLS; or WAYLINE_TLS_CERT");
  command.Add("--tls-key FILE", &options->tls_key_file, "Its private key; or WAYLINE_TLS_KEY");
  command.Add("--tls-server-name NAME", &options->tls_server_name,
              "The name on the server's certificate; or WAYLINE_TLS_SERVER_NAME");
  command
      .Add("--connect-timeout SECONDS", &options->connect_timeout,
           "How long to wait for a server that is away")
      .Default(seconds(options->connect_timeout));
  command
      .AddParsed("--timeout SECONDS", "For each call and each batch of queries, as in 2 or 50ms",
                 [options](std::string_view text) {
                   absl::Status status = ParseValue(text, options->batch_timeout);
                   options->call_timeout = options->batch_timeout;
                   if (status.ok() && options->batch_timeout.count() == 0) {
                     return UsageError("a timeout must be above 0");
                   }
                   return status;
                 })
      .Default(seconds(options->batch_timeout));
  command.Section("Options");
}

}  // namespace wayline::cli

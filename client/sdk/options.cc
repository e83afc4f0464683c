#include "wayline/options.h"

#include <cstdlib>

namespace wayline {
namespace {

void ReadVariable(const char* name, std::string& value) {
  const char* text = std::getenv(name);
  if (text != nullptr && *text != '\0') value = text;
}

}  // namespace

ClientOptions ClientOptions::FromEnvironment() {
  ClientOptions options;
  ReadVariable("WAYLINE_SERVER", options.address);
  ReadVariable("WAYLINE_TOKEN", options.token);
  ReadVariable("WAYLINE_ROUTE", options.route);
  ReadVariable("WAYLINE_TLS_CA", options.tls_ca_file);
  ReadVariable("WAYLINE_TLS_CERT", options.tls_cert_file);
  ReadVariable("WAYLINE_TLS_KEY", options.tls_key_file);
  ReadVariable("WAYLINE_TLS_SERVER_NAME", options.tls_server_name);
  std::string tls = "0";
  ReadVariable("WAYLINE_TLS", tls);
  options.tls = tls != "0" && tls != "false";
  return options;
}

}  // namespace wayline

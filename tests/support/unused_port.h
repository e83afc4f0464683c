#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <stdexcept>

namespace wayline::test {

// A loopback port for a program that cannot pick its own. It stays bound until the test program
// ends, so the system gives it to nobody else; a server that sets SO_REUSEADDR can still listen.
inline int UnusedPort() {
  const int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int yes = 1;
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      bind(holder, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      getsockname(holder, reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    throw std::runtime_error("there is no free port");
  }
  return ntohs(address.sin_port);
}

}  // namespace wayline::test

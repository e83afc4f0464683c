#include "server/runtime/process_memory.h"

#include <unistd.h>

#include <fstream>

namespace wayline::server {

std::size_t ResidentBytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace wayline::server

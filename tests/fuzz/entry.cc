// Compiled once for each FUZZ_TARGET.
#include <cstddef>
#include <cstdint>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::string_view kTarget = FUZZ_TARGET;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (kTarget == "scxml") {
    wayline::fuzz::FuzzScxml(input);
  } else if (kTarget == "trips") {
    wayline::fuzz::FuzzTrips(input);
  } else if (wayline::fuzz::IsMeshReader(kTarget)) {
    wayline::fuzz::FuzzMeshReader(kTarget, input);
  } else {
    wayline::fuzz::FuzzMapReader(kTarget, input);
  }
  return 0;
}

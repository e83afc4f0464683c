#pragma once

#include <string_view>

// Each feeds one input to a reader, and aborts if the reader breaks its contract.
namespace wayline::fuzz {

// `reader` is a folder of tests/fixtures/formats. An input that another reader would get is
// skipped.
void FuzzMapReader(std::string_view reader, std::string_view input);
bool IsMeshReader(std::string_view reader);
void FuzzMeshReader(std::string_view reader, std::string_view input);
void FuzzTrips(std::string_view input);
void FuzzScxml(std::string_view input);

void Require(bool holds, std::string_view contract);

}  // namespace wayline::fuzz

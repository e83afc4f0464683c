#pragma once

// Vector code is compiled twice, for any processor and for those with AVX2, and chosen at run time.

namespace wayline::server {

// Whether to call the AVX2 version: the processor has it, and UsePortableKernels does not forbid
// it.
bool UsesAvx2();

// For tests and benchmarks.
void UsePortableKernels(bool portable);

}  // namespace wayline::server

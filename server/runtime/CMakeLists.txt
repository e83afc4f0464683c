find_package(OpenSSL REQUIRED)

wayline_library(wayline_runtime
  SOURCES tokens.cc
  PUBLIC wayline_grid
  PRIVATE absl::strings OpenSSL::Crypto)

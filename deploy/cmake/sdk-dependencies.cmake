# Finds what the SDK links, for the build and for the installed package. What a game has already
# found, or builds itself, is left alone: Debian's gRPC package can fail when it is found again.
find_package(Threads REQUIRED)
# From version 22 on, only protobuf's own package names the libraries that it needs.
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf CONFIG QUIET)
endif()
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf MODULE REQUIRED)
endif()
if(NOT TARGET gRPC::grpc++)
  find_package(gRPC CONFIG REQUIRED)
endif()
if(NOT TARGET absl::statusor)
  find_package(absl CONFIG REQUIRED)
endif()

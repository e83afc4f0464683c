wayline_library(wayline_rpc
  SOURCES
    convert.cc
    gate.cc
  PUBLIC wayline_grpc wayline_runtime)

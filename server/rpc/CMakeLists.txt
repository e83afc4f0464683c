find_package(spdlog CONFIG REQUIRED)

wayline_library(wayline_rpc
  SOURCES
    admin_service.cc
    batch_reader.cc
    batch_stream.cc
    convert.cc
    field_writer.cc
    gate.cc
    health.cc
    listener.cc
    map_convert.cc
    map_download.cc
    map_service.cc
    map_upload.cc
    map_watch.cc
    path_service.cc
    query_feed.cc
    result_writer.cc
    seeker_service.cc
    unary_batches.cc
    watch_service.cc
    wire_bytes.cc
  PUBLIC wayline_grpc wayline_runtime
  PRIVATE gRPC::grpc++_reflection spdlog::spdlog)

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
    mesh_convert.cc
    mesh_reader.cc
    mesh_writer.cc
    path_service.cc
    query_feed.cc
    result_writer.cc
    seeker_service.cc
    unary_batches.cc
    unit_reader.cc
    unit_writer.cc
    upload_body.cc
    watch_service.cc
    wire_bytes.cc
  PUBLIC wayline_grpc wayline_runtime
  PRIVATE gRPC::grpc++_reflection spdlog::spdlog)

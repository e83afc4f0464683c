set(messages common meshes maps units queries paths seekers watch admin)
set(services maps paths seekers watch admin)
list(TRANSFORM messages REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/wayline/v1/\\0.proto"
     OUTPUT_VARIABLE protos)
set(out ${CMAKE_CURRENT_BINARY_DIR}/wayline/v1)
list(TRANSFORM messages REPLACE ".+" "${out}/\\0.pb.cc" OUTPUT_VARIABLE message_sources)
list(TRANSFORM messages REPLACE ".+" "${out}/\\0.pb.h" OUTPUT_VARIABLE message_headers)
list(TRANSFORM services REPLACE ".+" "${out}/\\0.grpc.pb.cc" OUTPUT_VARIABLE service_sources)
list(TRANSFORM services REPLACE ".+" "${out}/\\0.grpc.pb.h" OUTPUT_VARIABLE service_headers)

add_custom_command(
  OUTPUT ${message_sources} ${message_headers} ${service_sources} ${service_headers}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${CMAKE_CURRENT_BINARY_DIR}
          --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos})

# Messages are apart from services, so that most client code compiles without gRPC's headers.
add_library(wayline_proto STATIC ${message_sources})
target_include_directories(wayline_proto SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(wayline_proto PUBLIC protobuf::libprotobuf)

# The SDK does without the services.
add_library(wayline_grpc STATIC EXCLUDE_FROM_ALL ${service_sources})
target_link_libraries(wayline_grpc PUBLIC wayline_proto gRPC::grpc++)
# The services' code is nearly all gRPC's headers: read them once.
set_target_properties(wayline_grpc PROPERTIES UNITY_BUILD ON)
set_target_properties(wayline_proto PROPERTIES UNITY_BUILD OFF EXPORT_NAME proto)

foreach(target wayline_proto wayline_grpc)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -w)
endforeach()

if(WAYLINE_INSTALL)
  install(FILES ${protos} DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline/proto/wayline/v1)
  install(FILES ${message_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wayline/v1 COMPONENT sdk)
endif()

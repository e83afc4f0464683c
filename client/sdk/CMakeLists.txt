add_library(wayline_client STATIC
  ask.cc
  batch_queue.cc
  batch_state.cc
  call.cc
  cells.cc
  channel.cc
  client.cc
  crowds.cc
  explanations.cc
  features.cc
  fields.cc
  hexes.cc
  map_calls.cc
  map_data.cc
  mesh_calls.cc
  mesh_chunks.cc
  mesh_data.cc
  mesh_requests.cc
  network_thread.cc
  options.cc
  requests.cc
  results.cc
  retry.cc
  squads.cc
  upload.cc
  vectors.cc
  watch.cc
  world_positions.cc)
add_library(wayline::client ALIAS wayline_client)
target_compile_features(wayline_client PUBLIC cxx_std_20)
target_include_directories(wayline_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(wayline_client
  PUBLIC wayline_proto absl::status absl::statusor
  PRIVATE gRPC::grpc++ absl::strings Threads::Threads)
set_target_properties(wayline_client PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME client)

if(WAYLINE_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wayline)
  set(version_file ${CMAKE_CURRENT_BINARY_DIR}/wayline-config-version.cmake)
  write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
  install(TARGETS wayline_client wayline_proto EXPORT wayline-targets COMPONENT sdk)
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT sdk)
  install(EXPORT wayline-targets NAMESPACE wayline:: DESTINATION ${package_folder} COMPONENT sdk)
  install(FILES ${version_file} ${PROJECT_SOURCE_DIR}/deploy/cmake/wayline-config.cmake
                ${PROJECT_SOURCE_DIR}/deploy/cmake/sdk-dependencies.cmake
          DESTINATION ${package_folder} COMPONENT sdk)
endif()

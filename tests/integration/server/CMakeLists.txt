wayline_test(server_test
  SOURCES
    access_test.cc
    error_reasons_test.cc
    explain_test.cc
    features_test.cc
    fields_test.cc
    health_test.cc
    mesh_maps_test.cc
    mesh_queries_test.cc
    operations_test.cc
    pressure_test.cc
    raw_client.cc
    settings_file_test.cc
    units_test.cc
    watch_queries_test.cc
    wire_test.cc
  LINK wayline_test_server wayline_grpc
  NEEDS wayline-server wayline)

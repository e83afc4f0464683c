wayline_test(sdk_integration_test SOURCES batches_test.cc connection_test.cc maps_test.cc meshes_test.cc
             LINK wayline_test_server NEEDS wayline-server)

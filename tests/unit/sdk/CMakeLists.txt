wayline_test(sdk_test SOURCES batch_queue_test.cc cells_test.cc hexes_test.cc map_data_test.cc
             mesh_data_test.cc units_test.cc LINK wayline_client)

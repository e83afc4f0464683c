wayline_test(catalog_test
  SOURCES
    durability_test.cc
    edit_test.cc
    failover_test.cc
    format_test.cc
    lifetime_test.cc
    links_test.cc
    mesh_test.cc
    replica_test.cc
    watch_test.cc
    world_test.cc
  LINK wayline_test_catalog
  LABELS threads)
wayline_test(catalog_model_test
  SOURCES model_test.cc
  LINK wayline_algorithms wayline_test_catalog
  LABELS threads)

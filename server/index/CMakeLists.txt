wayline_library(wayline_index
  SOURCES
    accelerators.cc
    border_labels/border_labels.cc
    border_labels/growing_labels.cc
    border_labels/hub_search.cc
    border_labels/label_costs.cc
    border_labels/label_lookup.cc
    border_labels/leaf_labelling.cc
    build_budget.cc
    builder/budgets.cc
    builder/build_queue.cc
    builder/demand.cc
    builder/index_builder.cc
    builder/index_family.cc
    builder/index_status.cc
    builder/job_runner.cc
    corner_labels/block_labels.cc
    corner_labels/corner_costs.cc
    corner_labels/corner_graph.cc
    corner_labels/corner_tier.cc
    corner_labels/hub_labels.cc
    corner_labels/labelling.cc
    ground/ground_index.cc
    hub_matrix.cc
    hub_order.cc
    indexes.cc
    large_vector.cc
    mend_route.cc
    mesh_labels/mesh_labels.cc
    mesh_labels/sight_table.cc
    mesh_labels/zone_labels.cc
    mesh_sight/floorplan.cc
    mesh_sight/orientation.cc
    overlay/cost_scale.cc
    overlay/kernels/avx2.cc
    overlay/kernels/portable.cc
    overlay/landmarks.cc
    overlay/overlay.cc
    overlay/patch.cc
    overlay/route_search.cc
    overlay/tile.cc
    overlay/tile_levels.cc
    overlay/tile_wave.cc
    overlay/unpacker.cc
  PUBLIC wayline_mesh wayline_search)

# The one file that needs more than the first x86-64 processors had. It is chosen at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(overlay/kernels/avx2.cc PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

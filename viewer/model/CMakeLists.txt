wayline_library(wayline_viewer_model
  SOURCES
    arcade_model.cc
    background.cc
    brush.cc
    camera.cc
    connection.cc
    describe.cc
    editor.cc
    flow_field.cc
    furnishing.cc
    grid.cc
    live_map.cc
    live_study.cc
    map_copy.cc
    palette.cc
    path_shape.cc
    query_form.cc
    query_model.cc
    raster.cc
    seeker_model.cc
    session.cc
    study_model.cc
    trace_player.cc
    traffic_log.cc
    watch_model.cc
  PUBLIC wayline_client wayline_studies fmt::fmt Threads::Threads
  PRIVATE wayline_formats)

wayline_library(wayline_viewer_tools
  SOURCES
    areas.cc
    army_tool.cc
    controls.cc
    edit_tool.cc
    link_overlay.cc
    link_placer.cc
    overlays.cc
    play_tool.cc
    query_controls.cc
    query_tool.cc
    record_overlay.cc
    seekers_tool.cc
    studies_tool.cc
    watch_tool.cc
  PUBLIC wayline_viewer_ui)

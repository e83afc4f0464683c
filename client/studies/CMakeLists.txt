add_subdirectory(report)
add_subdirectory(statechart)

# The shipped charts are built in, and installed for designers to copy.
set(shipped_charts "")
foreach(name ghost ambusher pacman)
  set(chart ${CMAKE_CURRENT_SOURCE_DIR}/arcade/charts/${name}.scxml)
  file(READ ${chart} scxml)
  string(APPEND shipped_charts "{\"${name}\", R\"scxml(${scxml})scxml\"},")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chart})
  install(FILES ${chart} DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline/charts)
endforeach()
configure_file(arcade/shipped_charts.cc.in shipped_charts.cc @ONLY)

wayline_library(wayline_studies
  SOURCES arcade/arcade_report.cc arcade/arcade_study.cc arcade/behaviour.cc arcade/charts.cc
          arcade/game.cc arcade/level.cc arcade/live_arcade.cc arcade/player.cc
          ${CMAKE_CURRENT_BINARY_DIR}/shipped_charts.cc
          common/board.cc common/flood.cc common/pickups.cc common/served_board.cc common/variant.cc
          chase/chase_simulation.cc chase/chase_study.cc chase/course.cc
          steer/arena.cc steer/car.cc steer/steer_simulation.cc steer/steer_study.cc
          compare/compare_report.cc compare/compare_study.cc
          tour/coin_tour.cc tour/live_tour.cc tour/tour_report.cc tour/tour_study.cc
  PUBLIC wayline_client wayline_report wayline_statechart
  PRIVATE absl::strings fmt::fmt)

find_package(pugixml CONFIG REQUIRED)

wayline_library(wayline_statechart
  SOURCES expression.cc load.cc machine.cc source.cc steps.cc
  PUBLIC absl::statusor
  PRIVATE absl::strings fmt::fmt pugixml::pugixml)

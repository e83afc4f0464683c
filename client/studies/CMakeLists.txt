if(NOT WAYLINE_PROGRAMS)
  return()
endif()

add_subdirectory(report)
add_subdirectory(statechart)

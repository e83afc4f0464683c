wayline_library(wayline_report
  SOURCES bar_chart.cc figure.cc grid_plot.cc line_chart.cc output.cc progress.cc scale.cc
          summary.cc svg.cc
  PUBLIC wayline_output absl::status
  PRIVATE fmt::fmt)

find_package(pugixml CONFIG REQUIRED)

wayline_test(report_test SOURCES report_test.cc LINK wayline_report pugixml::pugixml)

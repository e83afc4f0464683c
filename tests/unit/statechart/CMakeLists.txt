wayline_test(statechart_test SOURCES load_test.cc machine_test.cc LINK wayline_statechart)

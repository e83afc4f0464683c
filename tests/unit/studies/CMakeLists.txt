wayline_test(studies_test SOURCES arcade_test.cc choices_test.cc LINK wayline_studies)

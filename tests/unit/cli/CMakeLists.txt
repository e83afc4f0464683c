wayline_test(cli_test SOURCES flags_test.cc LINK wayline_client_common)

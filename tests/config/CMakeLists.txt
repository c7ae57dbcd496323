dagmine_test(config_tests SOURCES config_test.cpp LIBRARIES dagmine_config)

dagmine_test(miner_tests
  SOURCES api_test.cpp datasets_test.cpp devices_test.cpp epochs_test.cpp farm_test.cpp
          host_test.cpp http_test.cpp mining_loop_test.cpp stats_test.cpp supervisor_test.cpp
  LIBRARIES dagmine_program nlohmann_json::nlohmann_json)

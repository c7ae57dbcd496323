dagmine_test(miner_tests
  SOURCES farm_test.cpp host_test.cpp http_test.cpp mining_loop_test.cpp supervisor_test.cpp
  LIBRARIES dagmine_daemon)

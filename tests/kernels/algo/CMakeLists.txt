# Every algorithm on the reference code, and the CPU's search against that.
dagmine_test(reference_tests
  SOURCES reference_test.cpp vectors_test.cpp ../cpu/search_test.cpp
  LIBRARIES dagmine_cpu nlohmann_json::nlohmann_json)

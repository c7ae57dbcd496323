dagmine_test(algo_tests
  SOURCES algo/epoch_test.cpp algo/ethash_test.cpp algo/values_test.cpp store/cache_folder_test.cpp
  LIBRARIES dagmine_store nlohmann_json::nlohmann_json)

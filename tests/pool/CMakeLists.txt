dagmine_test(pool_tests
  SOURCES client_test.cpp demo_test.cpp dialects_test.cpp more_dialects_test.cpp
          session_test.cpp values_test.cpp
  LIBRARIES dagmine_demo_pool nlohmann_json::nlohmann_json)

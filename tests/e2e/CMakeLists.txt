add_library(faulty_driver MODULE faulty_driver.cpp)

dagmine_test(e2e_tests
  SOURCES commands_test.cpp daemon_test.cpp pools_test.cpp program.cpp
  LIBRARIES dagmine_host dagmine_test_servers)
target_compile_definitions(e2e_tests PRIVATE DAGMINE_PROGRAM="$<TARGET_FILE:dagmine>"
                           DAGMINE_FAULTY_DRIVER="$<TARGET_FILE:faulty_driver>")
add_dependencies(e2e_tests dagmine faulty_driver)

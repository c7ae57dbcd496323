# scripts/test-windows runs these under Wine. Each file costs seconds to build, so of Linux's unit
# tests it takes those that another ABI, a `long` of 32 bits or another C library could change.

# Debian ships GoogleTest's sources for builds such as this.
set(sources /usr/src/googletest)
add_library(googletest STATIC ${sources}/googletest/src/gtest-all.cc ${sources}/googlemock/src/gmock-all.cc)
target_include_directories(googletest SYSTEM
  PUBLIC ${sources}/googletest/include ${sources}/googlemock/include
  PRIVATE ${sources}/googletest ${sources}/googlemock)
target_compile_options(googletest PRIVATE -w)
dagmine_precompile(test_pch HEADERS <gmock/gmock.h> <nlohmann/json.hpp>
                   LIBRARIES googletest nlohmann_json::nlohmann_json)

add_library(fake_nvml MODULE ../miner/fake_nvml.cpp)
target_link_options(fake_nvml PRIVATE -static)

set(shared_with_linux
    config/addresses config/flags config/pools
    kernels/algo/epoch kernels/algo/reference kernels/algo/values kernels/cpu/search
    kernels/cuckoo/reference kernels/engines
    miner/sensors miner/state miner/stats
    pool/cuckoo pool/dialects pool/json_types pool/more_coins pool/session pool/values)
list(TRANSFORM shared_with_linux REPLACE ".+" "../\\0_test.cpp")
file(GLOB own CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${own} ${shared_with_linux} ../kernels/engine_suite.cpp
               ../kernels/gpu/runtimes.cpp)
target_link_libraries(unit_tests PRIVATE dagmine_program dagmine_cpu dagmine_gpu)
target_compile_definitions(unit_tests PRIVATE FAKE_NVML="Z:$<TARGET_FILE:fake_nvml>")
add_dependencies(unit_tests fake_nvml)
dagmine_use_precompiled(test_pch unit_tests)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_test(NAME Windows.units COMMAND wine $<TARGET_FILE:unit_tests> --gtest_brief=1 --gtest_filter=-Gpu*)
set_tests_properties(Windows.units PROPERTIES TIMEOUT 240)
foreach(name commands daemon demo from_linux service tls zip)
  add_test(NAME Windows.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_SOURCE_DIR}/build)
  set_tests_properties(Windows.${name} PROPERTIES TIMEOUT 240)
endforeach()

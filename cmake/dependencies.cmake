# Boost, fmt and spdlog are used as headers only, so that a binary built on one distribution
# starts on another.
find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(fmt 9 REQUIRED)
find_path(SPDLOG_INCLUDE_DIR spdlog/spdlog.h REQUIRED)

# spdlog's own header-only target still links the shared fmt.
add_library(dagmine_spdlog INTERFACE)
target_include_directories(dagmine_spdlog SYSTEM INTERFACE ${SPDLOG_INCLUDE_DIR})
target_compile_definitions(dagmine_spdlog INTERFACE SPDLOG_FMT_EXTERNAL)
target_link_libraries(dagmine_spdlog INTERFACE fmt::fmt-header-only)

add_library(dagmine_asio INTERFACE)
target_link_libraries(dagmine_asio INTERFACE Boost::headers Threads::Threads)
# g++ 12 wrongly pairs the allocation functions of Asio's coroutine frames.
target_compile_options(dagmine_asio INTERFACE
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)

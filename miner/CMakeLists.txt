# What every command stands on: the console, worker processes, light caches and device choice.
add_library(dagmine_host STATIC
  console/log.cpp console/progress.cpp
  devices/choice.cpp devices/device.cpp devices/discovery.cpp
  light_cache.cpp
  process/channel.cpp process/worker_process.cpp
  version.cpp
  worker/device_worker.cpp worker/remote_engine.cpp worker/serve.cpp)
target_link_libraries(dagmine_host
  PUBLIC dagmine_devices dagmine_engine Boost::headers fmt::fmt-header-only Threads::Threads
  PRIVATE dagmine_spdlog)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS DAGMINE_VERSION="${PROJECT_VERSION}")

add_executable(dagmine
  main.cpp
  commands/command_line.cpp commands/device_flags.cpp
  commands/hash.cpp
  worker/roles.cpp)
target_link_libraries(dagmine PRIVATE dagmine_host CLI11::CLI11)
set_target_properties(dagmine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(dagmine_sensors STATIC stats/sensors.cpp)
target_link_libraries(dagmine_sensors PUBLIC dagmine_engine)

add_subdirectory(bench)
target_sources(dagmine PRIVATE commands/bench.cpp)
target_link_libraries(dagmine PRIVATE dagmine_bench)

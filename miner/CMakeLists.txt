# What every command stands on: the console, worker processes, light caches and device choice.
add_library(dagmine_host STATIC
  commands/demo_plan.cpp
  console/log.cpp console/progress.cpp
  devices/choice.cpp devices/device.cpp devices/discovery.cpp devices/fit.cpp
  light_cache.cpp
  process/channel.cpp process/stop_signals.cpp process/worker_process.cpp
  version.cpp
  worker/device_worker.cpp worker/remote_engine.cpp worker/serve.cpp)
target_link_libraries(dagmine_host
  PUBLIC dagmine_devices dagmine_engine Boost::headers fmt::fmt-header-only Threads::Threads
  PRIVATE dagmine_spdlog)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS DAGMINE_VERSION="${PROJECT_VERSION}")

add_library(dagmine_daemon STATIC
  daemon/background.cpp daemon/daemon.cpp daemon/farm.cpp daemon/launcher.cpp
  daemon/light_caches.cpp daemon/rig.cpp daemon/supervisor.cpp
  stats/http.cpp stats/json.cpp stats/meters.cpp stats/snapshot.cpp
  worker/mining_loop.cpp)
target_link_libraries(dagmine_daemon PUBLIC dagmine_host dagmine_config dagmine_pool dagmine_asio
                      PRIVATE nlohmann_json::nlohmann_json)

add_executable(dagmine
  main.cpp
  commands/command_line.cpp commands/device_flags.cpp
  commands/check_config.cpp commands/demo.cpp commands/devices.cpp commands/hash.cpp
  commands/run.cpp commands/selftest.cpp
  worker/roles.cpp)
target_link_libraries(dagmine PRIVATE dagmine_daemon dagmine_demo_pool CLI11::CLI11
                      nlohmann_json::nlohmann_json)
set_target_properties(dagmine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(dagmine_sensors STATIC stats/sensors.cpp)
target_link_libraries(dagmine_sensors PUBLIC dagmine_engine)

add_subdirectory(bench)
target_sources(dagmine PRIVATE commands/bench.cpp)
target_link_libraries(dagmine PRIVATE dagmine_bench)

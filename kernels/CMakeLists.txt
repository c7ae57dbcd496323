add_library(dagmine_algo STATIC algo/algorithm.cpp algo/dataset.cpp algo/epoch.cpp algo/ethash.cpp
            algo/hash.cpp algo/keccak.cpp algo/target.cpp algo/units.cpp)

add_library(dagmine_store STATIC store/cache_folder.cpp)
target_link_libraries(dagmine_store PUBLIC dagmine_algo PRIVATE OpenSSL::Crypto)

add_library(dagmine_engine STATIC device_info.cpp engine_options.cpp room.cpp self_test.cpp
            shared_library.cpp)
target_link_libraries(dagmine_engine PUBLIC dagmine_store PRIVATE fmt::fmt-header-only ${CMAKE_DL_LIBS})

add_library(dagmine_cpu STATIC cpu/crew.cpp cpu/engine.cpp cpu/huge_pages.cpp cpu/machine.cpp
            cpu/routines.cpp)
target_link_libraries(dagmine_cpu PUBLIC dagmine_engine Threads::Threads)

add_library(dagmine_devices STATIC devices.cpp)
target_link_libraries(dagmine_devices PUBLIC dagmine_engine PRIVATE dagmine_cpu)

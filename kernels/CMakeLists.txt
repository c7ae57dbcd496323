add_library(dagmine_algo STATIC algo/algorithm.cpp algo/dataset.cpp algo/epoch.cpp algo/ethash.cpp
            algo/hash.cpp algo/keccak.cpp algo/target.cpp algo/units.cpp)

add_library(dagmine_store STATIC store/cache_folder.cpp)
target_link_libraries(dagmine_store PUBLIC dagmine_algo PRIVATE OpenSSL::Crypto)

add_library(dagmine_engine STATIC device_info.cpp engine_options.cpp)
target_link_libraries(dagmine_engine PUBLIC dagmine_store)

add_library(dagmine_pool_url STATIC text.cpp url.cpp)
target_link_libraries(dagmine_pool_url PUBLIC dagmine_algo PRIVATE Boost::headers)

add_library(dagmine_pool STATIC client.cpp connection.cpp dialects/eth_proxy.cpp
            dialects/ethereum_stratum.cpp difficulty.cpp failover.cpp job.cpp message.cpp
            session.cpp session_core.cpp)
target_link_libraries(dagmine_pool PUBLIC dagmine_pool_url dagmine_asio
                      PRIVATE nlohmann_json::nlohmann_json)

add_library(dagmine_demo_pool STATIC demo/conversation.cpp demo/pacer.cpp demo/server.cpp)
target_link_libraries(dagmine_demo_pool PUBLIC dagmine_pool PRIVATE nlohmann_json::nlohmann_json)

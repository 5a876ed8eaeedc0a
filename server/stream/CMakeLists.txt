lifed_library(stream USES wire session PACKAGES libwebsockets)
target_link_libraries(lifed_stream PUBLIC Threads::Threads)

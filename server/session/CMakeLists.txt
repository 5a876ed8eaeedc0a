lifed_library(session USES history recognizer PACKAGES libsodium)
target_link_libraries(lifed_session PUBLIC Threads::Threads)

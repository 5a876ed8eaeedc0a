lifed_library(render USES recognizer PACKAGES libpng)
# giflib has no pkg-config file.
find_package(GIF 5 REQUIRED)
target_include_directories(lifed_render SYSTEM PUBLIC ${GIF_INCLUDE_DIRS})
target_link_libraries(lifed_render PUBLIC ${GIF_LIBRARIES})

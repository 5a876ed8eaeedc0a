# One target a folder, lowest layer first.
foreach(layer base engine formats recognizer history lab render session store wire api stream)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()

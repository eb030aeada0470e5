# Each example is also a project of its own, which tools/test-install builds on the installed package.
add_subdirectory(fusion)

if(HALIFLOW_BUILD_TESTS)
  list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/wheels)
  add_subdirectory(device_memory)
  add_subdirectory(flow_files)
endif()

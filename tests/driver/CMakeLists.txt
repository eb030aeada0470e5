target_sources(haliflow-tests PRIVATE driver_test.cpp exit_test.cpp)

add_library(haliflow_fake_driver MODULE fake_driver.cpp)
target_link_libraries(haliflow_fake_driver PRIVATE haliflow_runtime_headers)
target_compile_options(haliflow_fake_driver PRIVATE -O1)
set_target_properties(haliflow_fake_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fake-driver)
add_dependencies(haliflow-tests haliflow_fake_driver)

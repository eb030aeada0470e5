target_link_libraries(haliflow-tests PRIVATE haliflow_program)
target_sources(haliflow-tests PRIVATE progress_test.cpp)

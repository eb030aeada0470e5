target_link_libraries(haliflow-tests PRIVATE haliflow_program)
target_sources(haliflow-tests PRIVATE
  contract_test.cpp files_test.cpp fixture.cpp job_test.cpp kernels_test.cpp overwrite_test.cpp
  progress_test.cpp reference.cpp resume_test.cpp)

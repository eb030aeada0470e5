add_executable(haliflow-bench-tests bench_test.cpp)
target_link_libraries(haliflow-bench-tests PRIVATE haliflow_bench GTest::gmock_main)
target_compile_options(haliflow-bench-tests PRIVATE -O0)
gtest_discover_tests(haliflow-bench-tests DISCOVERY_MODE PRE_TEST
                     PROPERTIES ENVIRONMENT HALIFLOW_SHARED_DIR=${HALIFLOW_SHARED_DIR})

# The last two need haliflow's Python package and matplotlib.
foreach(suite Programs Comparison Nsight Series FromPython Plots)
  add_test(NAME Benchmark.${suite}
           COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts_test.py ${suite})
  set_tests_properties(Benchmark.${suite} PROPERTIES ENVIRONMENT HALIFLOW_BUILD=${PROJECT_BINARY_DIR}
                                                     SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endforeach()

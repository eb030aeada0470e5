find_package(GTest REQUIRED)

add_executable(
  haliflow-tests
  array/contract_test.cpp
  array/elementwise_test.cpp
  array/filters_test.cpp
  array/mixing_test.cpp
  array/reductions_test.cpp
  array/support.cpp
  command/command_test.cpp
  command/stereo_test.cpp
  command/superres_test.cpp
  core/copy_test.cpp
  core/device_test.cpp
  core/ptx_edits_test.cpp
  core/tile_shape_test.cpp
  flow/contract_test.cpp
  flow/golden_test.cpp
  flow/gpu_test.cpp
  flow/inputs_test.cpp
  flow/options_test.cpp
  flow/public_data_test.cpp
  flow/reference_test.cpp
  flow/video_test.cpp
  flow/warper_test.cpp
  reference/brox.cpp
  reference/btvl1.cpp
  reference/csbp.cpp
  reference/disparity.cpp
  reference/farneback.cpp
  reference/resampling.cpp
  reference/tvl1.cpp
  reference/warp.cpp
  stages/brox_test.cpp
  stages/btvl1_test.cpp
  stages/csbp_test.cpp
  stages/farneback_test.cpp
  stages/ingest_test.cpp
  stages/resampling_test.cpp
  stages/tvl1_test.cpp
  stages/warp_test.cpp
  stereo/contract_test.cpp
  stereo/depth_test.cpp
  stereo/golden_test.cpp
  superres/contract_test.cpp
  superres/golden_test.cpp
  superres/robustness_test.cpp
  support/allocations.cpp
  support/images.cpp
  support/stage_fixture.cpp
  support/usage.cpp)
target_link_libraries(haliflow-tests PRIVATE changed_pixels faded haliflow_scenes haliflow_kernels
                                             haliflow_runtime_headers haliflow_samples
                                             GTest::gmock_main)
target_compile_options(haliflow-tests PRIVATE -O1)
target_precompile_headers(haliflow-tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
add_dependencies(haliflow-tests haliflow_command)
# For support/usage.cpp.
target_link_options(haliflow-tests PRIVATE LINKER:--wrap=posix_memalign)
add_subdirectory(contract)
add_subdirectory(driver)
add_subdirectory(io)
add_subdirectory(extract)
add_subdirectory(fuzz)

set(HALIFLOW_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared
    CACHE PATH "Public data sets and OpenCV's results, for the tests that use them")
include(GoogleTest)
gtest_discover_tests(haliflow-tests DISCOVERY_MODE PRE_TEST
                     PROPERTIES ENVIRONMENT HALIFLOW_SHARED_DIR=${HALIFLOW_SHARED_DIR})
if(HALIFLOW_SANITIZERS)
  return()
endif()

# A process chooses its instruction set once, so each of the narrower ones takes a run of its own.
# The tests of memory and of exit do not depend on it.
foreach(limit avx2 baseline)
  add_test(NAME InstructionSet.${limit} COMMAND haliflow-tests --gtest_brief=1
           --gtest_filter=*cpu-*Faults.*:*Resources.*:Exit.*:*.FullHdKeeps*)
  set_tests_properties(InstructionSet.${limit} PROPERTIES ENVIRONMENT HALIFLOW_CPU_LIMIT=${limit})
endforeach()

add_test(NAME Benchmark.RunsOnAGeneratedScene COMMAND haliflow-bench --filter tvl1_fast/walk,csbp_default/tsukuba,btvl1_fast/calendar,sum_u8/vga)

add_subdirectory(bench)
add_subdirectory(build_checks)
add_subdirectory(tuner)
add_subdirectory(install)
if(HALIFLOW_WITH_OPENCV AND OPENCV_core)
  add_subdirectory(opencv)
endif()

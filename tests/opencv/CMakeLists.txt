# A program of its own keeps OpenCV out of the other tests. It also tries the shared library.
add_executable(haliflow-opencv-tests adapter_test.cpp)
target_include_directories(haliflow-opencv-tests SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(haliflow-opencv-tests PRIVATE $<TARGET_NAME_IF_EXISTS:haliflow_shared>
                                                    haliflow_scenes ${OPENCV_core} GTest::gmock_main)
target_compile_options(haliflow-opencv-tests PRIVATE -O0)
gtest_discover_tests(haliflow-opencv-tests DISCOVERY_MODE PRE_TEST)

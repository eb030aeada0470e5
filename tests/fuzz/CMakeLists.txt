target_sources(haliflow-tests PRIVATE huge_headers_test.cpp parsers.cpp properties_test.cpp samples.cpp)
add_test(NAME Parsers.Tables COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/table_test.py)
set_tests_properties(Parsers.Tables PROPERTIES ENVIRONMENT
                     "HALIFLOW_CMAKE=${CMAKE_COMMAND};PYTHONPATH=${PROJECT_SOURCE_DIR}/tools")

# The parsers and what they call, without the kernels. Linking it takes Clang: see tools/fuzz.
set(sources copy device extract/clips image io/disparity io/fault io/flo io/flow_field io/input_file
            io/kitti io/netpbm io/npy io/pixels io/png io/readers io/samples io/staged_file io/writers)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
add_executable(haliflow-fuzz EXCLUDE_FROM_ALL fuzzer.cpp parsers.cpp samples.cpp ${sources})
target_include_directories(haliflow-fuzz SYSTEM PRIVATE ${HALIFLOW_PNG_INCLUDE_DIRS})
target_link_libraries(haliflow-fuzz PRIVATE haliflow_runtime haliflow_runtime_headers
                                            ${HALIFLOW_PNG_LDFLAGS})
target_compile_options(haliflow-fuzz PRIVATE -O1 -fsanitize=fuzzer)
target_link_options(haliflow-fuzz PRIVATE -fsanitize=fuzzer)

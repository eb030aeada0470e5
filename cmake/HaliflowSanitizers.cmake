# Makes the builds of the presets `address` and `thread` cheap. They compile no Halide, and optimise
# only the code in which the tests spend their time.

add_compile_options(-fsanitize=${HALIFLOW_SANITIZERS} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${HALIFLOW_SANITIZERS})
# Clang finds these inside the standard library. The main build reports ours.
add_compile_options(-Wno-deprecated-declarations)

# Takes the expression's kernels from the main build.
function(haliflow_add_fused name)
  file(RELATIVE_PATH folder ${haliflow_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(folder ${haliflow_SOURCE_DIR}/build/${folder})
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${folder}/${name}_include)
  target_link_libraries(${name} INTERFACE ${folder}/lib${name}.a haliflow::haliflow)
endfunction()

function(haliflow_trim_for_sanitizers)
  set_property(TARGET haliflow_program haliflow_subcommands haliflow-tests APPEND PROPERTY
               COMPILE_OPTIONS -O0)
  set_property(TARGET haliflow_program PROPERTY INTERFACE_COMPILE_OPTIONS)
  target_compile_options(haliflow_scenes PRIVATE -O2)
  file(GLOB references tests/reference/*.cpp)
  file(GLOB loops tests/support/images.cpp tests/array/support.cpp)
  set_source_files_properties(${references} ${loops} TARGET_DIRECTORY haliflow-tests PROPERTIES
                              COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  # They only compute the expected values, and would take minutes.
  set_property(SOURCE ${references} TARGET_DIRECTORY haliflow-tests PROPERTY
               COMPILE_OPTIONS -O2 -fno-sanitize=all)
  # The tests count allocations with an operator new of their own, which the sanitizers see as malloc.
  target_link_options(haliflow-tests PRIVATE -fno-sanitize-link-c++-runtime)
endfunction()
cmake_language(DEFER CALL haliflow_trim_for_sanitizers)

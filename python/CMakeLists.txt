option(HALIFLOW_BUILD_PYTHON "Build the Python module; pip turns this on" OFF)

set(sources array/element_wise.cpp array/filters.cpp array/mixing.cpp array/ops.cpp
            array/reductions.cpp axes.cpp call.cpp command.cpp exchange.cpp files.cpp flow.cpp
            framework.cpp module.cpp reports.cpp stereo.cpp superres.cpp)
list(TRANSFORM sources PREPEND bindings/)

if(HALIFLOW_BUILD_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  nanobind_add_module(haliflow_python NB_SUPPRESS_WARNINGS ${sources})
  set_target_properties(haliflow_python PROPERTIES OUTPUT_NAME _native)
  # The library's symbols must not meet those of another copy in the process.
  target_link_options(haliflow_python PRIVATE LINKER:--exclude-libs,ALL)
  nanobind_add_stub(haliflow_python_stub MODULE _native OUTPUT _native.pyi INCLUDE_PRIVATE
                    PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS haliflow_python)
  install(TARGETS haliflow_python DESTINATION haliflow COMPONENT python EXCLUDE_FROM_ALL)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_native.pyi DESTINATION haliflow COMPONENT python
          EXCLUDE_FROM_ALL)
else()
  # Never built: it gives clang-tidy its commands. tools/lint adds Python's and nanobind's headers.
  add_library(haliflow_python OBJECT EXCLUDE_FROM_ALL ${sources})
endif()
target_link_libraries(haliflow_python PRIVATE haliflow haliflow_runtime_headers
                                              haliflow_subcommands)
target_compile_definitions(haliflow_python PRIVATE HALIFLOW_VERSION="${PROJECT_VERSION}")

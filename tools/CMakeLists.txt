find_package(CLI11 2.1 REQUIRED)

add_library(haliflow_program STATIC command/program.cpp command/progress.cpp)
target_link_libraries(haliflow_program PUBLIC haliflow haliflow_settings CLI11::CLI11)
target_compile_definitions(haliflow_program PRIVATE HALIFLOW_VERSION="${PROJECT_VERSION}")
# Parsing flags needs no speed, and CLI11 is slow to optimise.
target_compile_options(haliflow_program PUBLIC -O1)

# A library, since the Python module runs the command too.
add_library(haliflow_subcommands STATIC
  command/command.cpp command/denseflow_arguments.cpp command/enlargement.cpp command/extract.cpp
  command/extract_flags.cpp command/extract_report.cpp command/extract_request.cpp command/files.cpp
  command/flow.cpp command/method_flags.cpp command/option_tables.cpp command/result_files.cpp
  command/stereo.cpp command/superres.cpp command/warp.cpp)
target_link_libraries(haliflow_subcommands PRIVATE haliflow_program)
target_precompile_headers(haliflow_subcommands PRIVATE <CLI/CLI.hpp>)

add_executable(haliflow_command command/main.cpp)
set_target_properties(haliflow_command PROPERTIES OUTPUT_NAME haliflow)
target_link_libraries(haliflow_command PRIVATE haliflow_settings haliflow_subcommands)
add_custom_command(TARGET haliflow_command POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink
                   haliflow $<TARGET_FILE_DIR:haliflow_command>/denseflow)

add_library(haliflow_scenes STATIC scenes/bicubic.cpp scenes/scene.cpp)
target_link_libraries(haliflow_scenes PUBLIC haliflow haliflow_settings)

add_subdirectory(trial)

add_executable(haliflow-scene scenes/landscape.cpp scenes/main.cpp)
target_link_libraries(haliflow-scene PRIVATE haliflow_scenes)

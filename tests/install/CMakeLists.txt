# tools/test-install builds these projects. This target only gives the linter their commands.
add_library(haliflow_install_sources OBJECT EXCLUDE_FROM_ALL halide_user/doubled.cpp halide_user/main.cpp)
target_link_libraries(haliflow_install_sources PRIVATE haliflow_settings Halide::Halide)

# The shared library, and all that `cmake --install` and CPack deliver. See docs/install.md.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/haliflow)
set(fusion_dir ${CMAKE_INSTALL_DATADIR}/haliflow)

# Its own link to the static library brings the kernels and the formats' libraries.
add_library(haliflow_shared SHARED $<TARGET_OBJECTS:haliflow>)
target_link_libraries(haliflow_shared PRIVATE haliflow)
target_compile_features(haliflow_shared INTERFACE cxx_std_20)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(haliflow_shared PRIVATE LINKER:--version-script=${exports})
# Before 1.0, each minor version may change the ABI.
set_target_properties(haliflow_shared PROPERTIES
                      OUTPUT_NAME haliflow EXPORT_NAME haliflow LINKER_LANGUAGE CXX
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${exports}
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Each kind of library is exported as haliflow::haliflow, and the package loads one of them.
install(TARGETS haliflow_shared EXPORT haliflow-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
        LIBRARY COMPONENT haliflow_runtime NAMELINK_COMPONENT haliflow_development)
install(TARGETS haliflow haliflow_kernels EXPORT haliflow-static
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ARCHIVE COMPONENT haliflow_development)
set_target_properties(haliflow_kernels PROPERTIES EXPORT_NAME kernels)

if(TARGET haliflow_command)
  install(TARGETS haliflow_command RUNTIME COMPONENT haliflow_command)
  # Not in bin, where it could replace or hide a real denseflow.
  set(link_dir ${CMAKE_INSTALL_LIBEXECDIR}/haliflow)
  file(RELATIVE_PATH command ${CMAKE_INSTALL_FULL_LIBEXECDIR}/haliflow
       ${CMAKE_INSTALL_FULL_BINDIR}/haliflow)
  file(CREATE_LINK ${command} ${CMAKE_CURRENT_BINARY_DIR}/denseflow SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/denseflow DESTINATION ${link_dir} COMPONENT haliflow_command)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME haliflow_development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/haliflow TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(EXPORT haliflow-shared NAMESPACE haliflow:: DESTINATION ${config_dir})
install(EXPORT haliflow-static NAMESPACE haliflow:: DESTINATION ${config_dir})

get_target_property(format_modules haliflow_formats modules)
list(JOIN format_modules " " format_modules)
configure_package_config_file(haliflow-config.cmake.in haliflow-config.cmake
                              INSTALL_DESTINATION ${config_dir} PATH_VARS fusion_dir
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(haliflow-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/haliflow-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/haliflow-config-version.cmake DESTINATION ${config_dir})

get_target_property(format_flags haliflow_formats link_flags)
list(JOIN format_flags " " format_flags)
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(haliflow.pc.in haliflow.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/haliflow.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# What haliflow_add_fused compiles, laid out as in the source tree.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/generators ${PROJECT_SOURCE_DIR}/schedules DESTINATION ${fusion_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime DESTINATION ${fusion_dir}
        FILES_MATCHING PATTERN *.h PATTERN halide_hooks.cpp)
install(FILES ../fused.h.in ../HaliflowDependencies.cmake ../HaliflowFusion.cmake ../HaliflowKernels.cmake
              ../HaliflowSettings.cmake DESTINATION ${fusion_dir}/cmake)
install(FILES ${PROJECT_SOURCE_DIR}/requirements.txt DESTINATION ${fusion_dir})
install(PROGRAMS ${PROJECT_SOURCE_DIR}/tools/install-wheels DESTINATION ${fusion_dir}/tools)
install(FILES fusion.cmake DESTINATION ${fusion_dir} RENAME CMakeLists.txt)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME haliflow-${PROJECT_VERSION}-linux-x86_64)
  set(CPACK_PACKAGE_VENDOR haliflow)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(\\\\.git|\\\\.venv|build)")
  include(CPack)
endif()

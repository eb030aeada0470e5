# Checks of what the build produced. They need no GPU.

function(add_script_test name script)
  list(TRANSFORM ARGN PREPEND -D)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "ptxas is not installed")
endfunction()

get_property(kernels GLOBAL PROPERTY haliflow_kernel_names)
get_target_property(kernel_folder haliflow_kernels kernel_folder)
foreach(kernel IN LISTS kernels)
  get_property(tuning GLOBAL PROPERTY haliflow_traits_cuda_${kernel})
  string(REGEX MATCH "max_registers:([0-9]+)" cap "${tuning}")
  add_script_test(Ptx.AssemblesWithoutSpills/${kernel} assemble.cmake PTXAS=${HALIFLOW_PTXAS}
                  PTX=${kernel_folder}/${kernel}_cuda.device_code
                  MAX_REGISTERS=${CMAKE_MATCH_1})
endforeach()
add_script_test(Ptx.AssemblesWithoutSpills/loop_control assemble.cmake PTXAS=${HALIFLOW_PTXAS}
                PTX=${PROJECT_SOURCE_DIR}/runtime/cuda/loop_control.ptx)

list(LENGTH kernels kernel_count)
add_script_test(Ptx.SuitsTheOldestDriverAndGpu embedded_ptx.cmake
                PROGRAM=$<TARGET_FILE:haliflow_command> KERNELS=${kernel_count})
add_script_test(Library.KeepsHalidesRuntimePrivate private_runtime.cmake NM=${CMAKE_NM}
                LIBRARY=$<TARGET_FILE:haliflow> KERNELS=$<TARGET_FILE:haliflow_kernels>)
if(TARGET haliflow_shared)
  add_script_test(Library.ExportsOnlyItsApi exports.cmake NM=${CMAKE_NM}
                  LIBRARY=$<TARGET_FILE:haliflow_shared> INCLUDE=${PROJECT_SOURCE_DIR}/include)
endif()

# Checks of what the build produced. They need no GPU.

function(add_script_test name script)
  list(TRANSFORM ARGN PREPEND -D)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "ptxas is not installed")
endfunction()

get_property(kernels GLOBAL PROPERTY kernel_names)
foreach(kernel IN LISTS kernels)
  get_property(tuning GLOBAL PROPERTY haliflow_tuning_cuda_${kernel})
  string(REGEX MATCH "max_registers:([0-9]+)" cap "${tuning}")
  add_script_test(Ptx.AssemblesWithoutSpills/${kernel} assemble.cmake PTXAS=${PTXAS}
                  PTX=${PROJECT_BINARY_DIR}/generators/${kernel}_cuda.device_code
                  MAX_REGISTERS=${CMAKE_MATCH_1})
endforeach()
add_script_test(Ptx.AssemblesWithoutSpills/loop_control assemble.cmake PTXAS=${PTXAS}
                PTX=${PROJECT_SOURCE_DIR}/runtime/cuda/loop_control.ptx)

list(LENGTH kernels kernel_count)
add_script_test(Ptx.SuitsTheOldestDriverAndGpu embedded_ptx.cmake
                PROGRAM=$<TARGET_FILE:haliflow_command> KERNELS=${kernel_count})
add_script_test(Library.KeepsHalidesRuntimePrivate private_runtime.cmake NM=${CMAKE_NM}
                LIBRARY=$<TARGET_FILE:haliflow> KERNELS=$<TARGET_FILE:haliflow_kernels>)

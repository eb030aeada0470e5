# Assembles PTX for a T4, an A100 and an H100, and fails if a kernel uses local memory.
if(NOT PTXAS)
  message("ptxas is not installed")
  return()
endif()
if(MAX_REGISTERS)
  set(cap --maxrregcount ${MAX_REGISTERS})
endif()

# The text ends in a null byte, which ptxas does not take.
file(STRINGS ${PTX} lines NEWLINE_CONSUME LIMIT_COUNT 1)
string(REPLACE "\\;" ";" text "${lines}")
cmake_path(GET PTX STEM name)
file(WRITE ${name}.ptx "${text}")

foreach(gpu sm_75 sm_80 sm_90)
  execute_process(COMMAND ${PTXAS} --verbose --gpu-name ${gpu} ${cap} ${name}.ptx -o ${name}.cubin
                  RESULT_VARIABLE status OUTPUT_VARIABLE report ERROR_VARIABLE report)
  if(NOT status EQUAL 0 OR NOT report MATCHES " 0 bytes spill stores"
     OR report MATCHES "[1-9][0-9]* bytes (stack frame|spill)")
    message(FATAL_ERROR "${gpu}: ${report}")
  endif()
endforeach()

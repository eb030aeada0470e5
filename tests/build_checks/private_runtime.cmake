# The libraries must neither offer nor ask for a symbol of Halide's runtime.
execute_process(COMMAND ${NM} --extern-only --demangle ${LIBRARY} ${KERNELS}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "haliflow_tvl1_iterate_cpu")
  message(FATAL_ERROR "nm lists no kernel")
endif()
string(REGEX MATCHALL " [A-Za-z] (_?halide_[a-z_]+\n|Halide::Runtime::Internal[^\n]*)" leaked "${symbols}")
if(leaked)
  message(FATAL_ERROR "visible: ${leaked}")
endif()

# Sets `kernel_sources` to the files that kernels are made from, relative to `root`.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
file(GLOB_RECURSE unread RELATIVE ${root} ${root}/generators/* ${root}/schedules/*)
list(FILTER unread INCLUDE REGEX "^[^.]+\\.(cmake|cpp|h|txt)$")
list(APPEND unread cmake/HaliflowArrays.cmake cmake/HaliflowKernels.cmake runtime/halide_hooks.cpp)

set(kernel_sources)
while(unread)
  list(POP_FRONT unread source)
  list(APPEND kernel_sources ${source})
  file(STRINGS ${root}/${source} headers REGEX "^#include \"")
  list(TRANSFORM headers REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(TRANSFORM headers REPLACE "^haliflow/" "include/haliflow/")
  list(REMOVE_ITEM headers ${kernel_sources} ${unread})
  list(APPEND unread ${headers})
endwhile()
list(SORT kernel_sources)

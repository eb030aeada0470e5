# The CMake package at the root of Halide's wheel looks in the interpreter's site-packages, but an
# isolated build's wheels are elsewhere. This puts the real package, inside the wheel, before it.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /halide/lib64/cmake OUTPUT_VARIABLE halide_packages)
list(PREPEND CMAKE_PREFIX_PATH ${halide_packages})

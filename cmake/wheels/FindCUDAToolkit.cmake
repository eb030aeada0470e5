# Stands in for CMake's module, which needs nvcc: CUDA::cudart from beside HALIFLOW_CUDA_INCLUDE_DIR,
# in NVIDIA's wheels or a toolkit.

set(include ${HALIFLOW_CUDA_INCLUDE_DIR})
find_library(HALIFLOW_CUDART NAMES libcudart.so.12 cudart REQUIRED NO_DEFAULT_PATH
             PATHS ${include}/../lib ${include}/../lib64)
find_path(HALIFLOW_CUDA_CRT_DIR crt/host_defines.h REQUIRED NO_DEFAULT_PATH
          PATHS ${include} ${include}/../../cuda_nvcc/include)

add_library(CUDA::cudart SHARED IMPORTED)
set_target_properties(CUDA::cudart PROPERTIES IMPORTED_LOCATION ${HALIFLOW_CUDART})
target_include_directories(CUDA::cudart INTERFACE ${include} ${HALIFLOW_CUDA_CRT_DIR})
set(CUDAToolkit_FOUND TRUE)

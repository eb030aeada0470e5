option(HALIFLOW_WITH_JPEG "Read and write JPEG, through libjpeg-turbo" ON)
option(HALIFLOW_WITH_TIFF "Read TIFF, through libtiff 4.5 or later" ON)
option(HALIFLOW_WITH_FFMPEG "Read video, through FFmpeg 5 or later" ON)
option(HALIFLOW_WITH_HDF5 "Write extracted flow as HDF5" ON)
option(HALIFLOW_STATIC_JPEG "Link libjpeg.a, for machines without libjpeg" OFF)

find_package(PNG 1.6 REQUIRED)
target_link_libraries(haliflow PRIVATE PNG::PNG)
target_sources(haliflow PRIVATE
  disparity.cpp fault.cpp flo.cpp flow_field.cpp input_file.cpp kitti.cpp netpbm.cpp npy.cpp pixels.cpp
  ply.cpp png.cpp readers.cpp samples.cpp staged_file.cpp writers.cpp)

# One target carries the optional libraries and their macros, to the library and to its tests.
add_library(haliflow-optional-formats INTERFACE IMPORTED GLOBAL)
target_link_libraries(haliflow PRIVATE haliflow-optional-formats)

if(HALIFLOW_WITH_JPEG)
  find_package(JPEG REQUIRED)
  set(jpeg_library JPEG::JPEG)
  if(HALIFLOW_STATIC_JPEG)
    find_library(HALIFLOW_JPEG_ARCHIVE libjpeg.a REQUIRED)
    set(jpeg_library ${HALIFLOW_JPEG_ARCHIVE})
    target_include_directories(haliflow-optional-formats INTERFACE ${JPEG_INCLUDE_DIRS})
  endif()
  target_sources(haliflow PRIVATE jpeg.cpp)
  target_link_libraries(haliflow-optional-formats INTERFACE ${jpeg_library})
  target_compile_definitions(haliflow-optional-formats INTERFACE HALIFLOW_WITH_JPEG)
endif()

if(HALIFLOW_WITH_TIFF)
  find_package(TIFF REQUIRED)
  if(TIFF_VERSION_STRING AND TIFF_VERSION_STRING VERSION_LESS 4.5)
    # Older versions report errors only through handlers that the whole process shares.
    message(WARNING "Building without TIFF: libtiff ${TIFF_VERSION_STRING} is older than 4.5")
  else()
    target_sources(haliflow PRIVATE tiff.cpp)
    target_link_libraries(haliflow-optional-formats INTERFACE TIFF::TIFF)
    target_compile_definitions(haliflow-optional-formats INTERFACE HALIFLOW_WITH_TIFF)
  endif()
endif()

target_sources(haliflow PRIVATE frame_folder.cpp frames.cpp)
if(HALIFLOW_WITH_FFMPEG)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET GLOBAL
                    libavformat>=59 libavcodec libavutil libswscale)
  target_sources(haliflow PRIVATE demuxer.cpp ffmpeg.cpp video.cpp)
  target_link_libraries(haliflow-optional-formats INTERFACE PkgConfig::FFmpeg)
  target_compile_definitions(haliflow-optional-formats INTERFACE HALIFLOW_WITH_FFMPEG)
endif()

if(HALIFLOW_WITH_HDF5)
  find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
  target_sources(haliflow PRIVATE hdf5.cpp)
  target_include_directories(haliflow-optional-formats INTERFACE ${HDF5_INCLUDE_DIRS})
  target_link_libraries(haliflow-optional-formats INTERFACE ${HDF5_C_LIBRARIES})
  target_compile_definitions(haliflow-optional-formats INTERFACE HALIFLOW_WITH_HDF5)
endif()

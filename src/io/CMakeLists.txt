option(HALIFLOW_WITH_JPEG "Read and write JPEG, through libjpeg-turbo" ON)
option(HALIFLOW_WITH_TIFF "Read TIFF, through libtiff 4.5 or later" ON)
option(HALIFLOW_WITH_FFMPEG "Read video, through FFmpeg 5 or later" ON)
option(HALIFLOW_WITH_HDF5 "Write extracted flow as HDF5" ON)
option(HALIFLOW_STATIC_JPEG "Link libjpeg.a, for machines without libjpeg" OFF)

target_sources(haliflow PRIVATE
  disparity.cpp fault.cpp flo.cpp flow_field.cpp frame_folder.cpp frames.cpp input_file.cpp kitti.cpp
  netpbm.cpp npy.cpp pixels.cpp ply.cpp readers.cpp samples.cpp staged_file.cpp writers.cpp)

# One target carries the formats' libraries and macros, to the library and to its tests. Its
# properties `modules` and `link_flags` describe them to the installed package.
add_library(haliflow_formats INTERFACE IMPORTED GLOBAL)
target_link_libraries(haliflow PRIVATE $<BUILD_INTERFACE:haliflow_formats>)
find_package(PkgConfig REQUIRED)

function(add_format format)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "APT" "MODULES;SOURCES")
  set(switch HALIFLOW_WITH_${format})
  if(DEFINED ${switch})
    if(NOT ${switch})
      return()
    endif()
    set(alternative ", or do without ${format}: -D${switch}=OFF")
  endif()

  set(found HALIFLOW_${format})
  pkg_check_modules(${found} QUIET ${arg_MODULES})
  if(NOT ${found}_FOUND)
    list(JOIN arg_MODULES " " modules)
    message(SEND_ERROR "haliflow needs ${modules}, which pkg-config does not find. "
                       "Install it (apt-get install ${arg_APT})${alternative}")
    return()
  endif()
  set(libraries ${${found}_LINK_LIBRARIES})
  if(format STREQUAL "JPEG" AND HALIFLOW_STATIC_JPEG)
    find_library(HALIFLOW_JPEG_ARCHIVE libjpeg.a REQUIRED HINTS ${${found}_LIBRARY_DIRS})
    set(libraries ${HALIFLOW_JPEG_ARCHIVE})
  endif()

  target_sources(haliflow PRIVATE ${arg_SOURCES})
  target_compile_definitions(haliflow_formats INTERFACE ${switch})
  target_include_directories(haliflow_formats INTERFACE ${${found}_INCLUDE_DIRS})
  target_link_libraries(haliflow_formats INTERFACE ${libraries})
  set_property(TARGET haliflow_formats APPEND PROPERTY modules ${arg_MODULES})
  set_property(TARGET haliflow_formats APPEND PROPERTY link_flags ${${found}_LDFLAGS})
endfunction()

add_format(PNG MODULES libpng>=1.6 zlib APT libpng-dev SOURCES png.cpp)
add_format(JPEG MODULES libjpeg APT libjpeg-dev SOURCES jpeg.cpp)
# Older versions report errors only through handlers that the whole process shares.
add_format(TIFF MODULES libtiff-4>=4.5 APT libtiff-dev SOURCES tiff.cpp)
add_format(FFMPEG MODULES libavformat>=59 libavcodec libavutil libswscale
           APT "libavformat-dev libswscale-dev" SOURCES demuxer.cpp ffmpeg.cpp video.cpp)
add_format(HDF5 MODULES hdf5>=1.10.7 APT libhdf5-dev SOURCES hdf5.cpp)

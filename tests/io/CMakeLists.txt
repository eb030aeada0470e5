target_link_libraries(haliflow-tests PRIVATE haliflow_formats)
target_sources(haliflow-tests PRIVATE
  files_test.cpp flow_files_test.cpp flow_report_test.cpp jpeg_test.cpp netpbm_test.cpp npy_test.cpp
  png_test.cpp reference_png.cpp support.cpp tiff_test.cpp)
target_sources(haliflow-tests PRIVATE frames_test.cpp video_test.cpp)

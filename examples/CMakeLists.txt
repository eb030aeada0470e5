haliflow_add_fused(changed_pixels fusion/changed_pixels.cpp TYPE u8 RESULT sum)
haliflow_add_fused(faded fusion/faded.cpp TYPE u8)

add_executable(haliflow-example-fusion fusion/main.cpp)
target_link_libraries(haliflow-example-fusion PRIVATE changed_pixels faded)

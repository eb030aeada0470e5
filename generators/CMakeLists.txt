include(HaliflowKernels)

add_kernel(count_magnitudes_f32 ingest/count_magnitudes.cpp image.type=float32)
add_kernel(count_magnitudes_u16 ingest/count_magnitudes.cpp image.type=uint16)
add_kernel(find_gain ingest/find_gain.cpp)
add_kernel(ingest_f32 ingest/ingest.cpp image.type=float32)
add_kernel(ingest_u16 ingest/ingest.cpp image.type=uint16)
add_kernel(ingest_u8 ingest/ingest.cpp image.type=uint8)

add_kernel(reduce pyramid/reduce.cpp)
add_kernel(resize pyramid/resize.cpp)

add_kernel(export_flow flow/export_flow.cpp)
add_kernel(extract_texture flow/extract_texture.cpp)
add_kernel(import_flow flow/import_flow.cpp)

add_kernel(tvl1_iterate tvl1/iterate.cpp)
add_kernel(tvl1_iterate_illumination tvl1/iterate.cpp unknowns=3)
add_kernel(tvl1_linearize_brightness tvl1/linearize_brightness.cpp)
add_kernel(tvl1_linearize_texture tvl1/linearize_texture.cpp)
add_kernel(tvl1_weighted_median tvl1/weighted_median.cpp)
add_kernel(tvl1_weighted_median_illumination tvl1/weighted_median.cpp unknowns=3)

link_kernels()

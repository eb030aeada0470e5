# The array operations and their types. Each combination is a kernel; src/array looks kernels up in
# this table, and the tests go through it. Other types take one conversion.
#
# array_kernels(GENERATOR OPERATIONS... TYPES FROM[:TO]... [CHANNELS N...])
# Without CHANNELS, a pixel's channels fold into the row.

set(all u8 s8 u16 s16 s32 f32 f64)
# For operations that only move bits.
set(each_size u8 u16 s32 f64)

array_kernels(map add subtract multiply absdiff min max offset scale clamp TYPES ${all})
list(TRANSFORM all APPEND :u8 OUTPUT_VARIABLE all_to_mask)
array_kernels(map compare inside between TYPES ${all_to_mask})
array_kernels(map in_range TYPES ${all_to_mask} CHANNELS 2 3 4)

set(conversions u8 u16 s16 u8:u16 u8:s16 u8:s32 u16:u8 s16:u8 f32 f64 f32:f64 f64:f32)
foreach(type u8 s8 u16 s16 s32)
  list(APPEND conversions ${type}:f32 f32:${type} ${type}:f64 f64:${type})
endforeach()
array_kernels(map convert TYPES ${conversions})
array_kernels(map divide TYPES f64)

array_kernels(map accumulate accumulate_product TYPES u8:f32 u16:f32 f32 f64)
array_kernels(map blend TYPES u8 f32 CHANNELS 1 2 3 4)
array_kernels(map spectra TYPES f32 f64 CHANNELS 2)
array_kernels(map packed_spectra TYPES f32 f64)
array_kernels(map laplacian_1 laplacian_3 laplacian_5 laplacian_7 TYPES u8 u8:s16 f32 f64)
array_kernels(smooth smooth TYPES u8 u16 s16 f32)
array_kernels(resize resize TYPES u8 u16 s16 f32)

array_kernels(map choose TYPES ${each_size})
array_kernels(map merge TYPES ${each_size} CHANNELS 2 3 4)
array_kernels(split split TYPES ${each_size} CHANNELS 2 3 4)
array_kernels(move move TYPES ${each_size})

array_kernels(fold sum absolute_sum squared_sum largest non_zeros absolute_distance
              squared_distance largest_distance extremes masked_extremes TYPES ${all})
array_kernels(fold_columns column_sums column_extremes TYPES ${all})

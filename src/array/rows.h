// Views as the array kernels take them.
#pragma once

#include <bit>
#include <cstdint>

#include "haliflow/image.h"
#include "runtime/array.h"

namespace haliflow::array {

/// Whether the samples of a row are side by side.
inline bool is_in_rows(const ImageView& view) {
  const int bytes = byte_count(view.type());
  const int channels = channel_count(view.channels());
  return view.strides().pixel == std::ptrdiff_t{bytes} * channels &&
         (channels == 1 || view.strides().channel == bytes);
}

/// Of a view that is in rows.
inline bool has_no_gaps(const ImageView& view) {
  return view.height() == 1 || view.strides().row == view.strides().pixel * view.width();
}

/// Over (sample, row), or as one row if `joined`. The kernels do not look at its type.
inline runtime::Array as_rows(const ImageView& view, bool joined = false) {
  const int samples = view.width() * channel_count(view.channels());
  const auto stride = static_cast<int>(
      view.strides().row >> std::countr_zero(static_cast<unsigned>(byte_count(view.type()))));
  return {
      view.data(),
      {},
      2,
      {{{joined ? samples * view.height() : samples, 1}, {joined ? 1 : view.height(), stride}}}};
}

/// Whether a GPU thread can load and store runs of 16 bytes.
inline bool is_aligned(const ImageView& view, bool joined) {
  const auto address = reinterpret_cast<std::uintptr_t>(view.data());
  return (address | static_cast<std::uintptr_t>(joined ? 0 : view.strides().row)) % 16 == 0;
}

}  // namespace haliflow::array

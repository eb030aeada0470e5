// Whether an output shares memory with the other images of a call.
#pragma once

#include <span>
#include <string_view>

#include "haliflow/image.h"

namespace haliflow {

inline bool is_same_memory(const ImageView& a, const ImageView& b) {
  const int channels = channel_count(a.channels());
  return a.data() == b.data() && a.width() == b.width() && a.height() == b.height() &&
         byte_count(a.type()) == byte_count(b.type()) && channels == channel_count(b.channels()) &&
         (a.height() == 1 || a.strides().row == b.strides().row) &&
         (a.width() == 1 || a.strides().pixel == b.strides().pixel) &&
         (channels == 1 || a.strides().channel == b.strides().channel);
}

/// Throws InvalidArgument if the two may share a byte.
void check_apart(const ImageView& out, std::string_view name, const ImageView& other,
                 std::string_view other_name);

/// Likewise, unless they are the same samples.
void check_overlap(const ImageView& out, const ImageView& input);

/// Throws InvalidArgument unless each output is apart from all of the other images, or is the one
/// with its own number.
void check_batches_apart(std::span<const MutableImageView> outputs,
                         std::span<const MutableImageView> others);

}  // namespace haliflow

// What the library does with callers' views.
#pragma once

#include <string>
#include <string_view>

#include "haliflow/device.h"
#include "haliflow/image.h"
#include "runtime/planes.h"

namespace haliflow {

/// Such as "640x480 u8 rgb".
std::string to_string(const ImageFormat& format);

/// Throws InvalidArgument, about the image called `name`, unless the view is well formed.
void check_view(const ImageView& view, std::string_view name);

/// Likewise, unless a well-formed view is on `device`, and its kernels can follow the pointer.
void check_reach(const ImageView& view, std::string_view name, const Device& device);

/// Likewise, unless each sample of a well-formed view has memory of its own.
void check_writable(const ImageView& view, std::string_view name);

/// Likewise, unless the solvers take its type.
void check_solver_type(const ImageView& view, std::string_view name);
/// Both, and it must be grey or colour.
void check_picture(const ImageView& view, std::string_view name);
void check_same_size(const ImageView& view, std::string_view name, const ImageView& like,
                     std::string_view like_name);

/// Red, green and blue in that order, whatever the picture's channels.
ImageView rgb_view(const ImageView& picture);

template <typename View>
View channel_of(const View& view, int channel) {
  return {view.address(0, 0, channel),
          {view.width(), view.height(), view.type(), Channels::grey},
          view.strides(),
          view.location()};
}

/// A view as kernels take it, with its channels as they lie.
runtime::Array as_array(const ImageView& view);
/// With red, green and blue in that order, whatever its channels.
runtime::Array as_rgb(const ImageView& picture);
MutableImageView as_view(const runtime::Planes& planes, Channels channels, Location location);

/// The device that owns memory at `location`.
Device device_at(Location location);

/// `copy` without the wait. Host memory that is not pinned has been used when it returns.
void enqueue_copy(const ImageView& from, const MutableImageView& to, const Stream& stream);

}  // namespace haliflow

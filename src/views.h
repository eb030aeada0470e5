// What the library does with callers' views.
#pragma once

#include <string>
#include <string_view>

#include "haliflow/device.h"
#include "haliflow/image.h"

namespace haliflow {

/// Such as "640x480 u8 rgb".
std::string to_string(const ImageFormat& format);

/// Throws InvalidArgument, about the image called `name`, unless the view is well formed.
void check_view(const ImageView& view, std::string_view name);

/// The device that owns memory at `location`.
Device device_at(Location location);

/// `copy` without the wait. Host memory that is not pinned has been used when it returns.
void enqueue_copy(const ImageView& from, const MutableImageView& to, const Stream& stream);

}  // namespace haliflow

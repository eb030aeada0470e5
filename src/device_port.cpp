#include "src/device_port.h"

#include <cstdint>
#include <utility>

#include "src/rules.h"
#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow {

void Staged::lay_out(runtime::Layout& layout, Location device) {
  if (view_ && view_->location() != device) {
    const std::size_t bytes = Strides::interleaved(view_->format()).row * view_->height();
    stand_in_.emplace(layout.take<std::byte>(bytes), view_->format(), device);
  }
}

ImageView Staged::upload(const Stream& stream) const {
  if (stand_in_) {
    enqueue_copy(*view_, *stand_in_, stream);
  }
  return on_device();
}

void Staged::download(const MutableImageView& output, const Stream& stream) const {
  if (stand_in_) {
    enqueue_copy(*stand_in_, output, stream);
  }
}

DevicePort::DevicePort(Device device)
    : device_(std::move(device)),
      queue_(device_.backend().make_queue()),
      staging_(make_workspace()) {}

void DevicePort::check(const ImageView& view, std::string_view name) const {
  check_view(view, name);
  if (view.location().is_host()) {
    return;
  }
  if (view.location() != device_.location()) {
    refuse(name, "on " + view.location().name(), "the work runs on " + device_.name());
  }
  device_.backend().check_address(view.data(), name);
}

void DevicePort::check(const ImageView& view, std::string_view name,
                       const ImageFormat& format) const {
  check(view, name);
  if (view.format() != format) {
    refuse(name, to_string(view.format()), "must be " + to_string(format));
  }
}

void DevicePort::check(const MutableImageView& out, std::string_view name,
                       const ImageFormat& format) const {
  check(ImageView(out), name, format);
  check_writable(out, name);
}

void DevicePort::check_picture(const ImageView& view, std::string_view name) const {
  check(view, name);
  haliflow::check_picture(view, name);
}

void DevicePort::stage(std::initializer_list<Staged*> images) {
  staging_.arrange([&](runtime::Layout& layout) {
    for (Staged* image : images) {
      image->lay_out(layout, device_.location());
    }
  });
}

runtime::Array as_array(const ImageView& view) {
  const auto axis = [&](int extent, std::ptrdiff_t bytes) {
    return runtime::Array::Axis{extent, static_cast<int>(bytes / byte_count(view.type()))};
  };
  return {view.data(),
          with_sample_type(view.type(), []<typename T>(T /*type*/) { return halide_type_of<T>(); }),
          3,
          {axis(view.width(), view.strides().pixel), axis(view.height(), view.strides().row),
           axis(channel_count(view.channels()), view.strides().channel)}};
}

runtime::Array as_rgb(const ImageView& picture) {
  return as_array(rgb_view(picture));
}

}  // namespace haliflow

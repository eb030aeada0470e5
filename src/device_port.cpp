#include "src/device_port.h"

#include <utility>

#include "src/rules.h"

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
  if (!view.location().is_host()) {
    check_reach(view, name, device_);
  }
}

void DevicePort::check(const ImageView& view, std::string_view name,
                       const ImageFormat& format) const {
  check(view, name);
  if (view.format() != format) {
    refuse(name, to_string(view.format()), "must be " + to_string(format));
  }
}

void DevicePort::check_output(const MutableImageView& out, std::string_view name,
                              const ImageFormat& format) const {
  check(out, name, format);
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

}  // namespace haliflow

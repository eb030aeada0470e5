#include "src/views.h"

#include "runtime/backend.h"
#include "src/rules.h"
#include "src/sample_types.h"

namespace haliflow {

void check_reach(const ImageView& view, std::string_view name, const Device& device) {
  if (view.location() != device.location()) {
    refuse(name, "on " + view.location().name(), "the work runs on " + device.name());
  }
  device.backend().check_address(view.data(), name);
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

#include "python/bindings/call.h"

#include <algorithm>
#include <array>

#include "runtime/backend.h"
#include "src/overlap.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::python {
namespace {

Shape shape_of(const Tensor& tensor) {
  return {tensor.shape_ptr(), tensor.ndim()};
}

std::ptrdiff_t byte_stride(const Tensor& tensor, int axis) {
  // Unsigned, since CuPy gives a negative stride modulo 2^64 bytes.
  return static_cast<std::ptrdiff_t>(static_cast<std::size_t>(tensor.stride(axis)) *
                                     tensor.itemsize());
}

SampleType type_for(Role role, const Tensor& tensor, std::string_view name) {
  using enum SampleType;
  const std::optional<SampleType> type =
      role == Role::mask && tensor.dtype() == nb::dtype<bool>() ? u8 : sample_type(tensor.dtype());
  const auto checked = [&](bool fits, std::string_view rule) {
    if (!fits) {
      refuse_type(name, dtype_name(tensor.dtype()), rule);
    }
    return *type;
  };
  switch (role) {
    case Role::solver_input:
    case Role::picture:
      return checked(type == u8 || type == u16 || type == f32, "must be uint8, uint16 or float32");
    case Role::flow:
    case Role::map:
      return checked(type == f32, "must be float32");
    case Role::mask:
      return checked(type == u8, "must be uint8 or bool");
    default:
      return checked(type.has_value(),
                     "must be uint8, uint16, float32, int8, int16, int32 or float64");
  }
}

void check_channels(Role role, int count, Shape shape, std::string_view name) {
  const bool is_plane = role == Role::map || role == Role::mask;
  const char* rule = role == Role::picture && count == 2 ? "must have 1, 3 or 4 channels"
                     : role == Role::flow && count != 2  ? "must have 2 channels"
                     : is_plane && count != 1            ? "must have 1 channel"
                                                         : nullptr;
  if (rule != nullptr) {
    refuse(name, "of shape " + to_string(shape), rule);
  }
}

void check_count(const Images& images, const char* name, int count) {
  if (std::ssize(images.views) != count) {
    refuse(name, "a batch of " + std::to_string(images.views.size()),
           "must have " + std::to_string(count) + " images");
  }
}

}  // namespace

Call::Call(const Layout& layout, std::string_view channels, Batching batching)
    : axes_(layout, batching), is_bgr_(channels == "bgr" || channels == "bgra") {
  require(is_bgr_ || channels == "rgb" || channels == "rgba", "channels", channels,
          "must be rgb or bgr");
}

Channels Call::channels_of(int count) const {
  using enum Channels;
  return std::array{grey, uv, is_bgr_ ? bgr : rgb, is_bgr_ ? bgra : rgba}.at(count - 1);
}

void Call::add_views(Images& images, const Tensor& tensor, const std::string& name, Role role,
                     bool is_listed) {
  const SampleType type = type_for(role, tensor, name);
  const Shape shape = shape_of(tensor);
  const Places places = axes_.places_in(shape, name, is_listed);
  check_size(shape[places.x], shape[places.y], name);
  const int channels = places.channel ? static_cast<int>(shape[*places.channel]) : 1;
  check_channels(role, channels, shape, name);
  const ImageFormat format{static_cast<int>(shape[places.x]), static_cast<int>(shape[places.y]),
                           type, channels_of(channels)};
  if (!images.views.empty() && format != images.format()) {
    refuse(name, to_string(format), "must be like the first, " + to_string(images.format()));
  }
  // The stride of an axis of one may be anything, and the dense one is the fast one.
  const Strides dense = Strides::interleaved(format);
  const auto stride = [&](std::optional<int> axis, std::ptrdiff_t otherwise) {
    return axis && shape[*axis] > 1 ? byte_stride(tensor, *axis) : otherwise;
  };
  const Strides strides{stride(places.y, dense.row), stride(places.x, dense.pixel),
                        stride(places.channel, dense.channel)};
  const std::int64_t count = places.batch ? shape[*places.batch] : 1;
  auto* const data = static_cast<std::byte*>(const_cast<void*>(tensor.data()));
  for (std::int64_t item = 0; item < count; ++item) {
    images.views.emplace_back(data + item * stride(places.batch, 0), format, strides,
                              *location_of(tensor));
  }
  images.has_channel_axis = places.channel.has_value();
}

Images Call::read(nb::handle argument, const char* name, Role role) {
  Images images;
  if (nb::isinstance<nb::list>(argument) || nb::isinstance<nb::tuple>(argument)) {
    for (const nb::handle item : nb::tuple(argument)) {
      const std::string item_name = name + ('[' + std::to_string(images.views.size()) + ']');
      add_views(images, import(item, item_name, Access::read), item_name, role, true);
    }
  } else {
    add_views(images, import(argument, name, Access::read), name, role, false);
  }
  require(!images.views.empty(), name, "empty", "must have an image");
  count_ = count_ == 0 ? static_cast<int>(images.views.size()) : count_;
  check_count(images, name, count_);
  seen_.push_back(images.views);
  return images;
}

Images Call::read_if_given(nb::handle argument, const char* name, Role role) {
  return argument.is_none() ? Images{} : read(argument, name, role);
}

Tensor Call::import_output(nb::handle out, const char* name) {
  Tensor tensor = import(out, name, Access::write);
  for (std::size_t axis = 0; axis < tensor.ndim(); ++axis) {
    require(tensor.shape(axis) <= 1 || tensor.stride(axis) != 0, name, "broadcast",
            "must have memory for each element");
  }
  return tensor;
}

void Call::check_apart(const Images& output) {
  for (const std::vector<MutableImageView>& other : seen_) {
    check_batches_apart(output.views, other);
  }
  seen_.push_back(output.views);
}

Output Call::update(nb::handle argument, const char* name) {
  Output output{{}, nb::borrow(argument)};
  add_views(output, import_output(argument, name), name, Role::any, false);
  check_count(output, name, count_);
  check_apart(output);
  return output;
}

Output Call::write(nb::handle out, const Wanted& wanted) {
  const ImageFormat& format = wanted.format;
  check_size(format.width, format.height, "the result's size");
  const int count = wanted.count.value_or(count_);
  if (out.is_none()) {
    return allocate(wanted, count);
  }
  const Tensor tensor = import_output(out, wanted.name);
  if (!wanted.allows_any_type && tensor.dtype() != dlpack_type(format.type)) {
    refuse_type(wanted.name, dtype_name(tensor.dtype()),
                std::string("must be ") + dtype_name(format.type));
  }
  if (!axes_.fit(shape_of(tensor), count, format)) {
    refuse(
        wanted.name, "of shape " + to_string(shape_of(tensor)),
        "must have the shape " + to_string(axes_.shape_of(count, format, wanted.has_channel_axis)));
  }
  Output output{{}, nb::borrow(out)};
  add_views(output, tensor, wanted.name, Role::any, false);
  check_apart(output);
  return output;
}

Output Call::allocate(const Wanted& wanted, int count) {
  const ImageFormat& format = wanted.format;
  const std::vector<std::int64_t> shape = axes_.shape_of(count, format, wanted.has_channel_axis);
  const std::ptrdiff_t bytes = Strides::interleaved(format).row * format.height;
  Output output;
  std::shared_ptr<void> memory;
  void* data = nullptr;
  output.needs_adoption = !has_mutable_arrays();
  if (output.needs_adoption) {
    memory = device_at(location()).backend().allocate(bytes * count);
    data = memory.get();
  } else {
    output.array = empty(shape, format.type);
    data = const_cast<void*>(import(output.array, wanted.name, Access::fill_new).data());
  }
  const bool is_planar = axes_.is_planar() && format.channels != Channels::grey;
  for (int item = 0; item < count; ++item) {
    output.views.emplace_back(static_cast<std::byte*>(data) + item * bytes, format,
                              is_planar ? Strides::planar(format) : Strides::interleaved(format),
                              location());
  }
  if (output.needs_adoption) {
    output.array = exported<nb::array_api>(memory, output[0], shape);
  }
  return output;
}

Output Call::write_numbers(nb::handle out, int count) {
  const Tensor tensor = import_output(out, "out");
  if (tensor.dtype() != nb::dtype<double>()) {
    refuse_type("out", dtype_name(tensor.dtype()), "must be float64");
  }
  const std::array<std::int64_t, 2> rows = {count_, count};
  const Shape wanted = Shape(rows).last(is_batched() ? 2 : 1);
  if (!std::ranges::equal(shape_of(tensor), wanted)) {
    refuse("out", "of shape " + to_string(shape_of(tensor)),
           "must have the shape " + to_string(wanted));
  }
  Output output{{}, nb::borrow(out)};
  const ImageFormat format{count, 1, SampleType::f64};
  Strides strides = Strides::interleaved(format);
  strides.pixel = count > 1 ? byte_stride(tensor, is_batched() ? 1 : 0) : strides.pixel;
  auto* const data = static_cast<std::byte*>(const_cast<void*>(tensor.data()));
  for (int item = 0; item < count_; ++item) {
    output.views.emplace_back(data + item * byte_stride(tensor, 0), format, strides,
                              *location_of(tensor));
  }
  return output;
}

Array Call::result(const Output& output) const {
  const nb::object array = output.needs_adoption ? adopt(output.array) : output.array;
  return nb::borrow<Array>(array);
}

}  // namespace haliflow::python

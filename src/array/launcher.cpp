#include "src/array/launcher.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

#include "runtime/workspace.h"
#include "src/array/rows.h"
#include "src/device_port.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::array {

using runtime::Array;

Launcher::Launcher(Device device, Stream stream)
    : device_(std::move(device)),
      location_(device_.location()),
      stream_(std::move(stream)),
      queue_(device_.backend().make_queue()) {}

// Its kernels may still be using the scratch memory.
Launcher::~Launcher() {
  try {
    if (scratch_bytes() > 0 || !filters_.empty()) {
      stream_.synchronize(device_);
    }
  } catch (const DeviceError&) {
    // A device that has failed runs nothing more.
  }
}

std::size_t Launcher::scratch_bytes() const {
  return std::accumulate(scratch_.begin(), scratch_.end(), slots_.bytes,
                         [](std::size_t sum, const Block& block) { return sum + block.bytes; });
}

void Launcher::check(const ImageView& view, std::string_view name) const {
  check_view(view, name);
  if (view.location() != location_) {
    refuse(name, "on " + view.location().name(), "the work runs on " + device_.name());
  }
  if (location_.is_host()) {
    return;
  }
  const void*& known =
      reachable_[reinterpret_cast<std::uintptr_t>(view.data()) % reachable_.size()];
  if (known != view.data()) {
    device_.backend().check_address(view.data(), name);
    known = view.data();
  }
}

void Launcher::check(const ImageView& view, std::string_view name, const ImageFormat& like,
                     SampleType type, int channels) const {
  check(view, name);
  if (view.width() != like.width || view.height() != like.height || view.type() != type ||
      channel_count(view.channels()) != channels) {
    refuse(name, to_string(view.format()),
           "must be " + std::to_string(like.width) + "x" + std::to_string(like.height) + " " +
               std::string(to_string(type)) + " with " + std::to_string(channels) +
               (channels == 1 ? " channel" : " channels"));
  }
}

void Launcher::check(const MutableImageView& out, std::string_view name, const ImageFormat& like,
                     SampleType type, int channels) const {
  check(ImageView(out), name, like, type, channels);
  check_writable(out, name);
}

void Launcher::check_like(const ImageView& view, std::string_view name,
                          const ImageView& like) const {
  check(view, name, like.format(), like.type(), channel_count(like.channels()));
}

void Launcher::check_output(const MutableImageView& out, const ImageView& like,
                            const Mask& mask) const {
  check(out, "the output", like.format(), out.type(), channel_count(like.channels()));
  check_overlap(out, like);
  check_mask(mask, out);
  if (mask) {
    check_overlap(out, *mask);
  }
}

void Launcher::check_mask(const Mask& mask, const ImageView& like) const {
  if (mask) {
    check(*mask, "the mask", like.format(), SampleType::u8, 1);
  }
}

void* Launcher::scratch(std::size_t bytes) {
  if (scratch_taken_ == scratch_.size()) {
    scratch_.emplace_back();
  }
  return reserve(scratch_[scratch_taken_++], bytes);
}

void* Launcher::slots(std::size_t bytes) {
  // Enough for any image on a GPU, so that the first call is the only one to allocate.
  constexpr std::size_t kFewest = 32768;
  return reserve(slots_, std::max(bytes, kFewest));
}

void* Launcher::reserve(Block& block, std::size_t bytes) {
  // With the margins that the solvers' kernels may read.
  runtime::Layout measured;
  measured.take<std::byte>(bytes);
  if (measured.bytes() > block.bytes) {
    if (block.memory) {
      stream_.synchronize(device_);
    }
    block = {};
    Block larger{device_.backend().allocate(measured.bytes()), measured.bytes()};
    queue_->zero(larger.memory.get(), larger.bytes);
    block = std::move(larger);
  }
  return runtime::Layout(block.memory.get()).take<std::byte>(bytes);
}

MutableImageView Launcher::temporary(ImageFormat format, SampleType type) {
  format.type = type;
  return {scratch(Strides::interleaved(format).row * format.height), format, location_};
}

ImageView Launcher::in_rows(const ImageView& view) {
  if (is_in_rows(view)) {
    return view;
  }
  const MutableImageView dense = temporary(view.format(), view.type());
  move(view, dense);
  return dense;
}

ImageView Launcher::as_type(const ImageView& view, SampleType type) {
  if (view.type() == type) {
    return view;
  }
  const MutableImageView converted = temporary(view.format(), type);
  convert(view, converted);
  return converted;
}

ImageView Launcher::spread(const ImageView& mask, Channels channels) {
  if (channel_count(channels) == 1) {
    return mask;
  }
  const MutableImageView wide =
      temporary({mask.width(), mask.height(), SampleType::u8, channels}, SampleType::u8);
  const std::array<ImageView, kMostChannels> copies = {mask, mask, mask, mask};
  merge(std::span(copies).first(channel_count(channels)), wide);
  return wide;
}

void Launcher::move(const ImageView& from, const MutableImageView& to) {
  const SampleType bits = of_same_size(from.type());
  queue_->launch(kernel_of<MoveFunction>(Operation::move, bits, bits), as_array(from),
                 as_array(to));
}

void Launcher::convert(const ImageView& from, const MutableImageView& to, double scale,
                       double offset) {
  const MapArguments arguments{{scale, offset}, scale == 1 && offset == 0 ? 0 : 1};
  if (find_row(Operation::convert, from.type(), to.type()) != nullptr) {
    map(Operation::convert, {from}, to, arguments);
  } else {
    map(Operation::convert, {as_type(from, SampleType::f64)}, to, arguments);
  }
}

void Launcher::merge(std::span<const ImageView> planes, const MutableImageView& out) {
  const SampleType bits = of_same_size(out.type());
  const int channels = channel_count(out.channels());
  map(kernel_of<MapFunction>(Operation::merge, bits, bits, channels), planes, out,
      {.channels = channels});
}

void Launcher::choose(const ImageView& where, const ImageView& chosen, const ImageView* otherwise,
                      const MutableImageView& out) {
  const SampleType bits = of_same_size(out.type());
  const std::array images = {chosen, otherwise != nullptr ? *otherwise : chosen,
                             spread(where, out.channels())};
  map(kernel_of<MapFunction>(Operation::choose, bits, bits), images, out,
      {.flags = otherwise != nullptr ? 1 : 0});
}

void Launcher::map(Operation operation, std::initializer_list<ImageView> images,
                   const MutableImageView& out, const MapArguments& arguments) {
  map(kernel_of<MapFunction>(operation, images.begin()->type(), out.type(), arguments.channels),
      images, out, arguments);
}

void Launcher::map(const runtime::Kernel<MapFunction>& kernel, std::span<const ImageView> images,
                   const MutableImageView& out, const MapArguments& arguments) {
  if (!is_in_rows(out)) {
    const MutableImageView dense = temporary(out.format(), out.type());
    map(kernel, images, dense, arguments);
    move(dense, out);
    return;
  }
  if (!std::ranges::all_of(images, is_in_rows)) {
    const auto dense = [&](std::size_t i) {
      return i < images.size() ? in_rows(images[i]) : ImageView(out);
    };
    const std::array copies = {dense(0), dense(1), dense(2), dense(3)};
    map(kernel, std::span(copies).first(images.size()), out, arguments);
    return;
  }

  const bool joined =
      arguments.is_pointwise && has_no_gaps(out) && std::ranges::all_of(images, has_no_gaps);
  const Array result = as_rows(out, joined);
  const int pixels =
      arguments.channels == 1 ? result.axes[0].extent : out.width() * (joined ? out.height() : 1);
  const bool is_plain = arguments.is_uniform && pixels % 16 == 0 && is_aligned(out, joined) &&
                        std::ranges::all_of(images, [&](const ImageView& image) {
                          return is_aligned(image, joined);
                        });
  const auto image = [&](std::size_t i) {
    return i < images.size() ? as_rows(images[i], joined) : Array{};
  };
  std::apply(
      [&](auto... parameters) {
        queue_->launch(kernel, parameters..., arguments.flags, channel_count(images[0].channels()),
                       is_plain, image(0), image(1), image(2), image(3), result);
      },
      arguments.parameters);
}

const Image& Launcher::mailbox() {
  return mailbox_ ? *mailbox_
                  : mailbox_.emplace(ImageFormat{kExtremeValues, 1, SampleType::f64}, location_);
}

const Filter& Launcher::filter(int radius, double sigma) {
  constexpr std::size_t kMostFilters = 32;
  const auto known = std::ranges::find_if(filters_, [&](const auto& kept) {
    return kept.first == sigma && kept.second.radius() == radius;
  });
  if (known != filters_.end()) {
    filters_.splice(filters_.begin(), filters_, known);
  } else {
    if (filters_.size() == kMostFilters) {
      stream_.synchronize(device_);
      filters_.pop_back();
    }
    filters_.emplace_front(
        sigma, Filter(device_, sigma > 0 ? gaussian_weights(radius, sigma) : box_weights(radius)));
  }
  return filters_.front().second;
}

}  // namespace haliflow::array

namespace haliflow {

ArrayOps::ArrayOps(const Device& device, const Stream& stream)
    : launcher_(std::make_unique<array::Launcher>(device, stream)) {}
ArrayOps::ArrayOps(ArrayOps&&) noexcept = default;
ArrayOps& ArrayOps::operator=(ArrayOps&&) noexcept = default;
ArrayOps::~ArrayOps() = default;

const Device& ArrayOps::device() const {
  return launcher_->device();
}

void ArrayOps::synchronize() const {
  launcher_->stream().synchronize(device());
}

std::size_t ArrayOps::workspace_bytes() const {
  return launcher_->scratch_bytes();
}

}  // namespace haliflow

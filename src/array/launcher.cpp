#include "src/array/launcher.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "haliflow/error.h"
#include "runtime/workspace.h"
#include "src/array/rows.h"
#include "src/views.h"

namespace haliflow::array {

using runtime::Array;

Launcher::Launcher(const Device& device, Stream stream)
    : Checker(device), stream_(std::move(stream)), queue_(device.backend().make_queue()) {}

// Its kernels may still be using the scratch memory.
Launcher::~Launcher() {
  try {
    if (scratch_bytes() > 0 || !filters_.empty()) {
      stream_.synchronize(device());
    }
  } catch (const DeviceError&) {
    // A device that has failed runs nothing more.
  }
}

std::size_t Launcher::scratch_bytes() const {
  return std::accumulate(scratch_.begin(), scratch_.end(), slots_.bytes,
                         [](std::size_t sum, const Block& block) { return sum + block.bytes; });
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
      stream_.synchronize(device());
    }
    block = {};
    Block larger{device().backend().allocate(measured.bytes()), measured.bytes()};
    queue_->zero(larger.memory.get(), larger.bytes);
    block = std::move(larger);
  }
  return runtime::Layout(block.memory.get()).take<std::byte>(bytes);
}

MutableImageView Launcher::temporary(ImageFormat format, SampleType type) {
  format.type = type;
  return {scratch(Strides::interleaved(format).row * format.height), format, location()};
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
                  : mailbox_.emplace(ImageFormat{kExtremeValues, 1, SampleType::f64}, location());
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
      stream_.synchronize(device());
      filters_.pop_back();
    }
    filters_.emplace_front(
        sigma, Filter(device(), sigma > 0 ? gaussian_weights(radius, sigma) : box_weights(radius)));
  }
  return filters_.front().second;
}

}  // namespace haliflow::array

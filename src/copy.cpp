// Copies between views of any layout. A GPU copies only runs of bytes at a fixed pitch, so the rest
// is rearranged on the host.

#include <cstdint>

#include "haliflow/image.h"
#include "runtime/backend.h"
#include "src/rules.h"
#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow {
namespace {

bool is_rows_of_bytes(const ImageView& view) {
  const Strides dense = Strides::interleaved(view.format());
  const Strides& strides = view.strides();
  return strides.pixel == dense.pixel && strides.row >= dense.row &&
         (strides.channel == dense.channel || view.channels() == Channels::grey);
}

/// The same pixels, with the axes reversed along which `strides` run backwards.
template <typename View>
View flipped(const View& view, const Strides& strides) {
  const bool across = strides.pixel < 0;
  const bool down = strides.row < 0;
  const auto [row, pixel, channel] = view.strides();
  return {view.address(across ? view.width() - 1 : 0, down ? view.height() - 1 : 0),
          view.format(),
          {down ? -row : row, across ? -pixel : pixel, channel},
          view.location()};
}

template <typename Sample>
void copy_samples(const ImageView& from, const MutableImageView& to) {
  const int channels = channel_count(from.channels());
  for (int y = 0; y < from.height(); ++y) {
    for (int channel = 0; channel < channels; ++channel) {
      for (int x = 0; x < from.width(); ++x) {
        to.at<Sample>(x, y, channel) = from.at<Sample>(x, y, channel);
      }
    }
  }
}

void rearrange_on_host(const ImageView& from, const MutableImageView& to) {
  with_sample_type(from.type(), [&]<typename T>(T /*type*/) { copy_samples<T>(from, to); });
}

Device device_between(const ImageView& from, const ImageView& to) {
  return device_at(to.location().is_host() ? from.location() : to.location());
}

}  // namespace

void enqueue_copy(const ImageView& from, const MutableImageView& to, const Stream& stream) {
  const Device device = device_between(from, to);
  const auto copy_runs = [&](int y, std::ptrdiff_t Strides::* pitch, std::size_t bytes, int runs) {
    device.backend().enqueue_copy(
        {from.address(0, y), static_cast<std::size_t>(from.strides().*pitch), to.address(0, y),
         static_cast<std::size_t>(to.strides().*pitch), bytes, static_cast<std::size_t>(runs)},
        stream);
  };
  const bool downloads = to.location().is_host();
  const ImageView on_gpu = downloads ? from : to;
  const ImageView other = downloads ? to : from;

  if (is_rows_of_bytes(from) && is_rows_of_bytes(to)) {
    copy_runs(0, &Strides::row, Strides::interleaved(from.format()).row, from.height());
  } else if (device.location().is_host()) {
    rearrange_on_host(from, to);
  } else if (on_gpu.strides().row < 0 || on_gpu.strides().pixel < 0) {
    enqueue_copy(flipped(from, on_gpu.strides()), flipped(to, on_gpu.strides()), stream);
  } else if (!is_rows_of_bytes(on_gpu) && on_gpu.channels() != Channels::grey) {
    for (int channel = 0; channel < channel_count(from.channels()); ++channel) {
      enqueue_copy(channel_of(from, channel), channel_of(to, channel), stream);
    }
  } else if (!is_rows_of_bytes(other)) {
    const Image dense(from.format());
    // Earlier work on the stream may still be writing pinned memory that the host is to read.
    stream.synchronize(device);
    enqueue_copy(from, dense, stream);
    stream.synchronize(device);
    enqueue_copy(dense, to, stream);
  } else {
    for (int y = 0; y < from.height(); ++y) {
      copy_runs(y, &Strides::pixel, byte_count(from.type()), from.width());
    }
  }
}

void copy(const ImageView& from, const MutableImageView& to, const Stream& stream) {
  check_view(from, "from");
  check_view(to, "to");
  if (from.format() != to.format()) {
    refuse("to", to_string(to.format()), "must be " + to_string(from.format()) + ", as from is");
  }
  enqueue_copy(from, to, stream);
  stream.synchronize(device_between(from, to));
}

}  // namespace haliflow

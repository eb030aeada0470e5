#include "src/extract/frame_work.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "haliflow/error.h"
#include "kernels/fold_flow.h"
#include "kernels/fold_statistics.h"
#include "kernels/quantise_adaptive.h"
#include "kernels/quantise_bounded.h"
#include "kernels/resize_frame_f32.h"
#include "kernels/resize_frame_u16.h"
#include "kernels/resize_frame_u8.h"
#include "src/sample_types.h"

namespace haliflow::extract {
namespace {

using runtime::Array;

std::size_t bytes_of(const ImageFormat& format) {
  return Strides::interleaved(format).row * format.height;
}

/// A plane whose rows hold the interleaved samples of an image of this format, as that image.
ImageView image_in(const runtime::Planes& plane, ImageFormat format) {
  format.type = SampleType::f32;
  return {plane.data, format, Strides::interleaved(format, plane.pitch() * sizeof(float))};
}

/// `from` is floats if `to` is bytes, and otherwise has the type of `to`.
void resize(Lane& lane, const ImageView& from, const MutableImageView& to) {
  lane.port.queue().launch(by_type(to.type(), kernels::resize_frame_u8, kernels::resize_frame_u16,
                                   kernels::resize_frame_f32),
                           as_array(from), 1.0 * from.width() / to.width(),
                           1.0 * from.height() / to.height(), as_array(to));
}

}  // namespace

FrameWork::FrameWork(Station& station, int worker, Image frame)
    : station_(station),
      settings_(station.settings()),
      worker_(worker),
      frame_(std::move(frame)),
      resized_(settings_.resized(frame_.format())) {}

FrameWork::~FrameWork() {
  try {
    wait();
  } catch (const DeviceError&) {
    // A device that has failed says so at its next use too.
  }
}

ImageView FrameWork::picture(double white) {
  if (!resizes() && frame_.type() == SampleType::u8) {
    return frame_;
  }
  const ImageView pinned = pin_frame();
  std::optional<ImageView> result;
  enqueue([&](Lane& lane) {
    const ImageView sent = send(lane, pinned, borrow_image(frame_.format()));
    lane.ingest.state_full_scale(white);
    // Taken as one grey image, all channels get the same scale.
    const ImageView samples(
        sent.data(), {sent.width() * channel_count(sent.channels()), sent.height(), sent.type()});
    const MutableImageView bytes =
        borrow_image({resized_.width, resized_.height, SampleType::u8, resized_.channels});
    resize(lane, image_in(grey_levels(lane, samples), frame_.format()), bytes);
    result = fetch(lane, bytes);
  });
  wait();
  return *result;
}

DeviceFrame FrameWork::upload() {
  // denseflow resizes the grey image and rounds it. Deeper frames keep their values for the solver.
  const bool turns_grey = resizes() && frame_.type() == SampleType::u8;
  const MutableImageView kept =
      borrow_image(turns_grey ? ImageFormat{resized_.width, resized_.height} : resized_);
  const BlockPool::Block memory = borrowed_.back();
  const ImageView pinned = pin_frame();
  enqueue([&](Lane& lane) {
    const ImageView sent = send(lane, pinned, resizes() ? borrow_image(frame_.format()) : kept);
    if (resizes()) {
      resize(lane,
             turns_grey ? image_in(grey_levels(lane, sent), {sent.width(), sent.height()}) : sent,
             kept);
    }
  });
  return {kept, memory, unfinished_};
}

FlowResult FrameWork::solve(const DeviceFrame& from, const DeviceFrame& to) {
  FlowResult result{.pixel_count = resized_.width * resized_.height};
  const MutableImageView flow = borrow_image(flow_format(resized_.width, resized_.height));
  void* fetched_statistics = nullptr;
  enqueue([&](Lane& lane) {
    for (const DeviceFrame* frame : {&from, &to}) {
      station_.device().backend().enqueue_wait(frame->ready, lane.stream);
    }
    lane.solver.enqueue(from.view, to.view, flow, lane.stream);
    const bool gathers = settings_.writes_statistics() || settings_.save_type == SaveType::png;
    const double* statistics = gathers ? gather_statistics(lane, flow) : nullptr;
    if (settings_.writes_statistics()) {
      fetched_statistics = borrow(station_.pinned_memory(), sizeof(Statistics));
      transfer(lane, statistics, fetched_statistics, sizeof(Statistics));
    }
    if (settings_.save_type != SaveType::csv) {
      result.pixels = fetch(lane, quantise(lane, flow, statistics));
    }
  });
  wait();
  if (fetched_statistics != nullptr) {
    std::memcpy(result.statistics.data(), fetched_statistics, sizeof(Statistics));
  }
  return result;
}

void FrameWork::enqueue(const std::function<void(Lane&)>& work) {
  unfinished_ = station_.enqueue(worker_, resized_, work);
}

void FrameWork::wait() {
  if (const runtime::Fence fence = std::exchange(unfinished_, nullptr)) {
    station_.device().backend().sleep_until(fence);
  }
}

void* FrameWork::borrow(BlockPool& pool, std::size_t bytes) {
  return borrowed_.emplace_back(pool.borrow(bytes)).get();
}

MutableImageView FrameWork::borrow_image(const ImageFormat& format) {
  return {borrow(station_.device_memory(), bytes_of(format)), format, station_.device().location()};
}

ImageView FrameWork::pin_frame() {
  const std::size_t bytes = bytes_of(frame_.format());
  return {std::memcpy(borrow(station_.pinned_memory(), bytes), frame_.data(), bytes),
          frame_.format()};
}

void FrameWork::transfer(Lane& lane, const void* from, void* to, std::size_t bytes) {
  station_.device().backend().enqueue_copy({from, bytes, to, bytes, bytes}, lane.stream);
}

ImageView FrameWork::send(Lane& lane, const ImageView& pinned, const MutableImageView& to) {
  transfer(lane, pinned.data(), to.data(), bytes_of(to.format()));
  return to;
}

runtime::Planes FrameWork::grey_levels(Lane& lane, const ImageView& image) {
  runtime::Planes pair{nullptr, {image.width(), image.height()}, 2};
  pair.data = static_cast<float*>(borrow(station_.device_memory(), pair.bytes()));
  lane.ingest.enqueue({image, std::nullopt}, pair);
  return pair.slice(0);
}

const double* FrameWork::gather_statistics(Lane& lane, const ImageView& flow) {
  const int width = flow.width();
  const halide_type_t type = halide_type_of<double>();
  auto* totals =
      static_cast<double*>(borrow(station_.device_memory(), (1 + width) * sizeof(Statistics)));
  const double* columns = totals + kStatistics;
  runtime::Queue& queue = lane.port.queue();
  queue.launch(kernels::fold_flow, as_array(flow),
               Array{columns, type, 2, {{{width, 1}, {kStatistics, width}}}});
  queue.launch(kernels::fold_statistics,
               Array{columns, type, 3, {{{1, 1}, {width, 1}, {kStatistics, width}}}},
               Array{totals, type, 2, {{{1, 1}, {kStatistics, 1}}}});
  return totals;
}

ImageView FrameWork::quantise(Lane& lane, const ImageView& flow, const double* statistics) {
  runtime::Queue& queue = lane.port.queue();
  if (settings_.save_type == SaveType::jpg) {
    const ImageFormat format{flow.width(), flow.height(), SampleType::u8, Channels::uv};
    const MutableImageView levels(borrow_image(format).data(), format, Strides::planar(format),
                                  flow.location());
    queue.launch(kernels::quantise_bounded, as_array(flow), settings_.bound, as_array(levels));
    return levels;
  }
  if (settings_.save_type == SaveType::png) {
    const MutableImageView rgb =
        borrow_image({flow.width(), flow.height(), SampleType::u8, Channels::rgb});
    queue.launch(kernels::quantise_adaptive, as_array(flow), Array::vector(statistics, kStatistics),
                 as_array(rgb));
    return rgb;
  }
  return flow;
}

ImageView FrameWork::fetch(Lane& lane, const ImageView& image) {
  const std::size_t bytes = bytes_of(image.format());
  void* pinned = borrow(station_.pinned_memory(), bytes);
  transfer(lane, image.data(), pinned, bytes);
  return {pinned, image.format(), image.strides()};
}

}  // namespace haliflow::extract

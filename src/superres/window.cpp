#include "src/superres/window.h"

#include <algorithm>
#include <utility>

#include "kernels/superres_import_float32.h"
#include "kernels/superres_import_uint16.h"
#include "kernels/superres_import_uint8.h"
#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow::superres {

using runtime::Planes;

FrameWindow::FrameWindow(Device device, const BtvL1Options& options)
    : device_(std::move(device)), options_(options) {}

void FrameWindow::lay_out(runtime::Layout& layout, const ImageFormat& format) {
  format_ = format;
  const runtime::Size size{format.width, format.height};
  frames_ = layout.take_planes(size, (2 * options_.radius + 1) * channel_count(format.channels));
  flows_ = layout.take_planes(size, 2 * options_.radius * 4);
}

Planes FrameWindow::frame(std::int64_t index) const {
  const int channels = channel_count(format_.channels);
  return frames_.slice(static_cast<int>(index % (2 * options_.radius + 1)) * channels, channels);
}

ImageView FrameWindow::view(std::int64_t index) const {
  return as_view(frame(index), format_.channels, device_.location());
}

Planes FrameWindow::flow(std::int64_t from, std::int64_t to) const {
  const auto pair = static_cast<int>(std::min(from, to) % (2L * options_.radius));
  return flows_.slice(4 * pair + (from < to ? 0 : 2), 2);
}

// The solver sees floats, so it must be told that 8-bit frames are never rescaled.
void FrameWindow::prepare_solver() {
  const double full_scale = format_.type == SampleType::u8 ? 255 : options_.full_scale;
  if (!solver_ || full_scale != solver_full_scale_) {
    FlowOptions method = options_.flow;
    std::visit([&](auto& chosen) { chosen.full_scale = full_scale; }, method);
    solver_ = make_flow_solver(device_, method);
    solver_full_scale_ = full_scale;
  }
}

void FrameWindow::store(runtime::Queue& queue, std::int64_t index, const ImageView& image,
                        const Stream& stream) {
  queue.launch(by_type(image.type(), kernels::superres_import_uint8,
                       kernels::superres_import_uint16, kernels::superres_import_float32),
               as_array(image), frame(index));
  if (index > 0 && options_.radius > 0) {
    prepare_solver();
    const auto flow_view = [&](std::int64_t from, std::int64_t to) {
      return as_view(flow(from, to), Channels::uv, device_.location());
    };
    solver_->enqueue(view(index - 1), view(index), flow_view(index - 1, index), stream);
    solver_->enqueue_next(view(index - 1), flow_view(index, index - 1), stream);
  }
}

}  // namespace haliflow::superres

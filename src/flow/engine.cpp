#include "src/flow/engine.h"

#include <utility>

#include "kernels/export_flow.h"
#include "kernels/import_flow.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow {

FlowSolver::Engine::Engine(const Device& device, double full_scale,
                           std::unique_ptr<FlowMethod> method)
    : port_(device),
      method_(std::move(method)),
      ingest_(port_, full_scale),
      workspace_(port_.make_workspace()) {}

void FlowSolver::Engine::check_images(const std::optional<ImageView>& first,
                                      const ImageView& second) const {
  if (first) {
    port_.check_picture(*first, "the first image");
  } else if (!last_frame_) {
    throw InvalidArgument("there is no frame to go on from: begin a video with its first pair");
  }
  const std::string_view name = first ? "the second image" : "the next frame";
  port_.check_picture(second, name);
  const ImageFormat& before = first ? first->format() : last_frame_->format;
  if (second.width() != before.width || second.height() != before.height) {
    refuse(name, to_string(second.format()),
           "must have the size of the one before, which is " + to_string(before));
  }
}

void FlowSolver::Engine::enqueue(const std::optional<ImageView>& first, const ImageView& second,
                                 const MutableImageView& flow, const Stream& stream,
                                 const std::optional<ImageView>& seed) {
  check_images(first, second);
  const runtime::Size size{second.width(), second.height()};
  port_.check_output(flow, "the flow", flow_format(size.width, size.height));
  if (seed) {
    port_.check(*seed, "the initial flow", flow.format());
  }

  const int from = first ? 0 : last_frame_->slot;
  // A frame whose scale is found anew for each pair must be prepared anew too.
  const bool renews_both = first || ingest_.finds_scale_of(last_frame_->format.type);
  const Slots fresh = renews_both ? Slots{} : Slots{1 - from, 1};
  Staged staged_first(first);
  Staged staged_second(second);
  Staged staged_flow(flow);
  Staged staged_seed(seed);
  runtime::Queue& queue = port_.queue();

  port_.run(stream, {&staged_first, &staged_second, &staged_flow, &staged_seed}, [&] {
    // A next frame that fails leaves the one before it as it was.
    if (first) {
      last_frame_.reset();
    }
    FlowMethod::Inputs inputs;
    const auto lay_out = [&](runtime::Layout& layout) { inputs = method_->lay_out(layout, size); };
    workspace_.arrange(std::cref(lay_out));

    std::array<std::optional<ImageView>, 2> images;
    if (first) {
      images[from] = staged_first.upload(stream);
    }
    images[1 - from] = staged_second.upload(stream);
    ingest_.enqueue(images, inputs.images);
    if (seed) {
      queue.launch(kernels::import_flow, as_array(staged_seed.upload(stream)), inputs.seed);
    }

    const auto solve = [&] {
      method_->prepare(queue, fresh);
      return method_->solve(queue, from, seed.has_value());
    };
    const runtime::Array result =
        queue.replay({size, {from, fresh.count, seed ? 1 : 0}}, std::cref(solve));
    queue.launch(kernels::export_flow, result, as_array(staged_flow.on_device()));
    staged_flow.download(flow, stream);
    last_frame_ = {second.format(), 1 - from};
  });
}

}  // namespace haliflow

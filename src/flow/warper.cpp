#include "haliflow/warper.h"

#include "haliflow/flow.h"
#include "kernels/check_consistency.h"
#include "kernels/warp_image_f32.h"
#include "kernels/warp_image_u16.h"
#include "kernels/warp_image_u8.h"
#include "src/device_port.h"
#include "src/overlap.h"
#include "src/rules.h"
#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow {

class Warper::Engine : public DevicePort {
 public:
  using DevicePort::DevicePort;

  template <typename Kernel, typename... Parameters>
  void launch(const Kernel& kernel, const ImageView& source, const ImageView& flow,
              const MutableImageView& output, const Stream& stream, Parameters... parameters) {
    check_apart(output, "the output", source, "an input");
    check_apart(output, "the output", flow, "an input");
    Staged staged_source(source);
    Staged staged_flow(flow);
    Staged staged_output(output);
    run(stream, {&staged_source, &staged_flow, &staged_output}, [&] {
      queue().launch(kernel, as_array(staged_source.upload(stream)),
                     as_array(staged_flow.upload(stream)), parameters...,
                     as_array(staged_output.on_device()));
      staged_output.download(output, stream);
    });
  }
};

Warper::Warper(const Device& device) : engine_(std::make_unique<Engine>(device)) {}
Warper::Warper(Warper&&) noexcept = default;
Warper& Warper::operator=(Warper&&) noexcept = default;
Warper::~Warper() = default;

Image Warper::warp(const ImageView& image, const ImageView& flow) {
  return engine_->compute(image.format(), image.location(),
                          [&](const Image& warped) { enqueue_warp(image, flow, warped); });
}

void Warper::enqueue_warp(const ImageView& image, const ImageView& flow,
                          const MutableImageView& warped, const Stream& stream) {
  engine_->check(image, "the image");
  check_solver_type(image, "the image");
  engine_->check(flow, "the flow", flow_format(image.width(), image.height()));
  engine_->check_output(warped, "the warped image", image.format());
  engine_->launch(by_type(image.type(), kernels::warp_image_u8, kernels::warp_image_u16,
                          kernels::warp_image_f32),
                  image, flow, warped, stream);
}

Image Warper::consistency_mask(const ImageView& forward, const ImageView& backward,
                               const ConsistencyOptions& options) {
  return engine_->compute(
      {forward.width(), forward.height()}, forward.location(),
      [&](const Image& mask) { enqueue_consistency_mask(forward, backward, mask, {}, options); });
}

void Warper::enqueue_consistency_mask(const ImageView& forward, const ImageView& backward,
                                      const MutableImageView& mask, const Stream& stream,
                                      const ConsistencyOptions& options) {
  require_range("relative", options.relative, 0, 1e4);
  require_range("absolute", options.absolute, 0, 1e10);
  engine_->check(forward, "the forward flow", flow_format(forward.width(), forward.height()));
  engine_->check(backward, "the backward flow", forward.format());
  engine_->check_output(mask, "the mask", {forward.width(), forward.height()});
  engine_->launch(kernels::check_consistency, forward, backward, mask, stream,
                  static_cast<float>(options.relative), static_cast<float>(options.absolute));
}

}  // namespace haliflow

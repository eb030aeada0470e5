#include "src/flow/engine.h"

#include <utility>

#include "kernels/export_flow.h"
#include "kernels/import_flow.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow {
namespace {

/// A caller's image where kernels can reach it: itself, or a stand-in in the workspace.
template <typename View>
class Staged {
 public:
  explicit Staged(const View& view) : view_(view) {}

  void lay_out(runtime::Layout& layout, Location device) {
    if (view_.location() != device) {
      const std::size_t bytes = Strides::interleaved(view_.format()).row * view_.height();
      stand_in_.emplace(layout.take<std::byte>(bytes), view_.format(), device);
    }
  }

  View on_device() const { return stand_in_ ? View(*stand_in_) : view_; }

  View upload(const Stream& stream) const {
    if (stand_in_) {
      enqueue_copy(view_, *stand_in_, stream);
    }
    return on_device();
  }

  void download(const Stream& stream) const {
    if (stand_in_) {
      enqueue_copy(*stand_in_, view_, stream);
    }
  }

 private:
  View view_;
  std::optional<MutableImageView> stand_in_;
};

}  // namespace

FlowSolver::Engine::Engine(Device device, double full_scale, std::unique_ptr<FlowMethod> method)
    : device_(std::move(device)),
      method_(std::move(method)),
      ingest_(full_scale),
      queue_(device_.backend().make_queue()),
      workspace_(device_.backend(), *queue_) {}

void FlowSolver::Engine::check(const ImageView& view, std::string_view name, const ImageView& first,
                               bool is_flow) const {
  check_view(view, name);
  const auto refuse = [&](const std::string& rule) {
    require(false, name, to_string(view.format()), rule);
  };
  if (is_flow && view.format() != flow_format(first.width(), first.height())) {
    refuse("must be " + to_string(flow_format(first.width(), first.height())));
  }
  if (!is_flow && view.channels() == Channels::uv) {
    refuse("must be grey or colour");
  }
  if (view.width() != first.width() || view.height() != first.height()) {
    refuse("must have the size of the first, which is " + to_string(first.format()));
  }
  if (view.location().is_host()) {
    return;
  }
  if (view.location() != device_.location()) {
    require(false, name, "on " + view.location().name(), "the solver runs on " + device_.name());
  }
  device_.backend().check_address(view.data(), name);
}

void FlowSolver::Engine::enqueue(const ImageView& first, const ImageView& second,
                                 const MutableImageView& flow, const Stream& stream,
                                 const std::optional<ImageView>& seed) {
  check(first, "the first image", first, false);
  check(second, "the second image", first, false);
  check(flow, "the flow", first, true);
  Staged staged_first(first);
  Staged staged_second(second);
  Staged staged_flow(flow);
  std::optional<Staged<ImageView>> staged_seed;
  if (seed) {
    check(*seed, "the initial flow", first, true);
    staged_seed.emplace(*seed);
  }
  const runtime::Size size{first.width(), first.height()};

  const auto work = [&] {
    FlowMethod::Inputs inputs;
    const auto lay_out = [&](runtime::Layout& layout) {
      // The method comes first, so that its addresses depend on the size alone.
      inputs = method_->lay_out(layout, size);
      ingest_.lay_out(layout);
      staged_first.lay_out(layout, device_.location());
      staged_second.lay_out(layout, device_.location());
      staged_flow.lay_out(layout, device_.location());
      if (staged_seed) {
        staged_seed->lay_out(layout, device_.location());
      }
    };
    workspace_.arrange(std::cref(lay_out));

    ingest_.enqueue(*queue_, staged_first.upload(stream), staged_second.upload(stream),
                    inputs.images);
    if (staged_seed) {
      queue_->launch(kernels::import_flow, as_array(staged_seed->upload(stream)), inputs.seed);
    }
    const bool seeded = seed.has_value();
    const runtime::Planes result = queue_->replay(
        {size, seeded ? 1 : 0}, [this, seeded] { return method_->solve(*queue_, seeded); });
    queue_->launch(kernels::export_flow, result, as_array(staged_flow.on_device()));
    staged_flow.download(stream);
  };
  // By reference, since a std::function would allocate for a closure this large.
  queue_->run(stream, std::cref(work));
}

}  // namespace haliflow

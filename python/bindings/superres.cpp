#include "haliflow/btvl1.h"
#include "python/bindings/flow.h"
#include "python/bindings/gil.h"
#include "python/bindings/iterator.h"
#include "python/bindings/module.h"
#include "python/bindings/options.h"

namespace haliflow::python {
namespace {

struct Superres : DeviceChoice {
  Superres(const DeviceChoice& choice, const BtvL1Options& chosen)
      : DeviceChoice(choice), options(chosen) {}

  /// With no clip begun.
  std::shared_ptr<BtvL1> lend() {
    auto solver = pool.lend([&] { return std::make_unique<BtvL1>(device, options); });
    solver->reset();
    return solver;
  }

  BtvL1Options options;
  Pool<BtvL1> pool;
};

Wanted enlarged(const Images& frames, int scale) {
  ImageFormat format = frames.format();
  format.width *= scale;
  format.height *= scale;
  return {format, frames.has_channel_axis};
}

Array compute_sequence(Superres& self, const Arrays& clip, const Array& out, const Layout& layout,
                       std::string_view channels) {
  Call call(layout, channels, Batching::required);
  const Images frames = call.read(clip, "frames", Role::picture);
  const Output results = call.write(out, enlarged(frames, self.options.scale));
  const std::shared_ptr<BtvL1> solver = self.lend();
  Interruption interruption;
  call.run(self.device, [&](const Stream& stream) {
    for (int pushed = 0, pulled = 0; pushed <= call.count(); ++pushed) {
      interruption.check();
      pushed < call.count() ? solver->push(frames[pushed], stream) : solver->flush();
      while (solver->ready() > 0) {
        interruption.check();
        solver->enqueue_pull(results[pulled++], stream);
      }
    }
  });
  return call.result(results);
}

/// The steps of `follow`.
struct Follower {
  nb::object operator()(Source& frames) {
    while (solver->ready() == 0 && !has_ended) {
      push(frames);
    }
    return solver->ready() > 0 ? pull(frames.kept_item) : nb::object();
  }

  void push(Source& frames) {
    const nb::object next = frames.next();
    has_ended = !next;
    if (has_ended) {
      solver->flush();
      return;
    }
    frames.kept_item = next;
    Call call(layout, channels, Batching::refused);
    const Images frame = call.read(next, "the frame", Role::picture);
    call.run(solver->device(), [&](const Stream& stream) { solver->push(frame[0], stream); });
  }

  /// The result takes the kind and axes of `last_frame`.
  nb::object pull(nb::handle last_frame) const {
    Call call(layout, channels, Batching::refused);
    const Output result =
        call.write(nb::none(), enlarged(call.read(last_frame, "the frame", Role::picture), scale));
    call.run(solver->device(),
             [&](const Stream& stream) { solver->enqueue_pull(result[0], stream); });
    return call.result(result);
  }

  std::shared_ptr<BtvL1> solver;
  int scale;
  std::optional<std::string> layout;
  std::string channels;
  bool has_ended = false;
};

auto follow(Superres& self, const nb::typed<nb::iterable, Array>& frames, const Layout& layout,
            const std::string& channels) {
  return iterator_of<Array>(
      Follower{self.lend(), self.options.scale, frame_layout(frames, layout), channels}, frames);
}

nb::dict keywords(const Superres& self) {
  nb::dict all = keywords_of(self.options, command::btvl1_flags());
  std::visit(
      [&]<typename Options>(const Options& flow) { all["flow"] = Method<Options>(self, flow); },
      self.options.flow);
  return all;
}

}  // namespace

void add_superres(nb::module_& module) {
  ConstructorText text(command::btvl1_flags(), ", flow: FlowSolver | None = None");
  text.doc += "\nflow: A solver whose method and options find the motion";
  nb::class_<Superres> superres(
      module, "BtvL1", "Multi-frame super-resolution (Farsiu, Robinson, Elad and Milanfar, 2004).");
  superres
      .def(
          "__init__",
          [](Superres* self, nb::handle device, int threads, std::string_view preset,
             const Flow* flow, const nb::kwargs& overrides) {
            BtvL1Options options =
                overridden(BtvL1Options::preset(preset), command::btvl1_flags(), overrides);
            options.flow = flow != nullptr ? flow->options : options.flow;
            new (self) Superres({device, threads}, options);
          },
          "device"_a = "auto", nb::kw_only(), "threads"_a = 0, "preset"_a = "default",
          "flow"_a = nb::none(), "options"_a, nb::sig(text.signature.c_str()), text.doc.c_str())
      .def("compute_sequence", compute_sequence, "frames"_a, nb::kw_only(), "out"_a = nb::none(),
           "layout"_a = nb::none(), "channels"_a = "rgb",
           "Each frame of a clip, `scale` times as wide and high, with its type and channels.")
      .def("follow", follow, "frames"_a, nb::kw_only(), "layout"_a = nb::none(),
           "channels"_a = "rgb",
           "Yields the same results one by one, each once it has taken `radius` more frames.");
  add_description(superres, keywords);
}

}  // namespace haliflow::python

#include "python/bindings/flow.h"

#include <nanobind/stl/vector.h>

#include "haliflow/warper.h"
#include "python/bindings/iterator.h"
#include "python/bindings/module.h"
#include "python/bindings/options.h"

namespace haliflow::python {
namespace {

using Warping = Solver<Warper>;

ImageFormat flow_of(const Images& images) {
  return flow_format(images.format().width, images.format().height);
}

Array compute(Flow& self, const Arrays& first, const Arrays& second, const Arrays& initial_flow,
              const Array& out, const Layout& layout, std::string_view channels) {
  Call call(layout, channels);
  const Images from = call.read(first, "first", Role::picture);
  const Images to = call.read(second, "second", Role::picture);
  const Images seeds = call.read_if_given(initial_flow, "initial_flow", Role::flow);
  const Output flow = call.write(out, {flow_of(from)});
  self.run(call, call.batch_of(from), [&](FlowSolver& solver, const Turn& turn) {
    const int i = turn.item;
    solver.enqueue(from[i], to[i], flow[i], turn.stream, seeds.if_given(i));
  });
  return call.result(flow);
}

Array compute_sequence(Flow& self, const Arrays& clip, const Array& out, const Layout& layout,
                       std::string_view channels) {
  Call call(layout, channels, Batching::required);
  const Images frames = call.read(clip, "frames", Role::picture);
  require(call.count() >= 2, "the number of frames", call.count(), "must be at least 2");
  const Output flow = call.write(out, {.format = flow_of(frames), .count = call.count() - 1});
  Batch pairs = call.batch_of(frames);
  --pairs.count;
  self.run(call, pairs, [&](FlowSolver& solver, const Turn& turn) {
    const int i = turn.item;
    if (turn.follows) {
      solver.enqueue_next(frames[i + 1], flow[i], turn.stream);
    } else {
      solver.enqueue(frames[i], frames[i + 1], flow[i], turn.stream);
    }
  });
  return call.result(flow);
}

/// The steps of `follow`.
struct Follower {
  nb::object operator()(Source& frames) {
    while (const nb::object next = frames.next()) {
      Call call(layout, channels, Batching::refused);
      const Images frame = call.read(next, "the frame", Role::picture);
      const Output flow = call.write(nb::none(), {flow_of(frame)});
      call.run(device, [&](const Stream& stream) {
        lanes->run(call.batch_of(frame), stream, [&](FlowSolver& solver, const Turn& /*turn*/) {
          // The source may reuse its array, so the solver takes the first frame at once.
          has_begun ? solver.enqueue_next(frame[0], flow[0], stream)
                    : solver.enqueue(frame[0], frame[0], flow[0], stream);
        });
      });
      if (std::exchange(has_begun, true)) {
        return call.result(flow);
      }
    }
    return {};
  }

  Device device;
  std::shared_ptr<Lanes<FlowSolver>> lanes;
  std::optional<std::string> layout;
  std::string channels;
  bool has_begun = false;
};

auto follow(Flow& self, const nb::typed<nb::iterable, Array>& frames, const Layout& layout,
            const std::string& channels) {
  return iterator_of<Array>(
      Follower{self.device, self.lend(), frame_layout(frames, layout), channels}, frames);
}

template <typename Options>
void add_method(nb::module_& module, const char* name, const Flags<Options>& flags,
                const char* doc) {
  using Self = Method<Options>;
  const ConstructorText text(flags);
  nb::class_<Self, Flow> method(module, name, doc);
  method.def(
      "__init__",
      [flags](Self* self, nb::handle device, int threads, std::string_view preset,
              const nb::kwargs& overrides) {
        const Options options = overridden(Options::preset(preset), flags, overrides);
        new (self) Self({device, threads}, options);
      },
      "device"_a = "auto", nb::kw_only(), "threads"_a = 0, "preset"_a = "default", "options"_a,
      nb::sig(text.signature.c_str()), text.doc.c_str());
  add_description(method, [flags](const Self& self) {
    return keywords_of(std::get<Options>(self.options), flags);
  });
}

Array warp(Warping& self, const Arrays& image, const Arrays& flow, const Array& out,
           const Layout& layout) {
  Call call(layout);
  const Images sources = call.read(image, "image", Role::solver_input);
  const Images flows = call.read(flow, "flow", Role::flow);
  const Output warped = call.write(out, {sources.format(), sources.has_channel_axis});
  self.run(call, call.batch_of(sources), [&](Warper& warper, const Turn& turn) {
    warper.enqueue_warp(sources[turn.item], flows[turn.item], warped[turn.item], turn.stream);
  });
  return call.result(warped);
}

Array consistency_mask(Warping& self, const Arrays& forward, const Arrays& backward,
                       double relative, double absolute, const Array& out, const Layout& layout) {
  Call call(layout);
  const Images there = call.read(forward, "forward", Role::flow);
  const Images back = call.read(backward, "backward", Role::flow);
  const Output mask = call.write(out, {there.plane(SampleType::u8)});
  self.run(call, call.batch_of(there), [&](Warper& warper, const Turn& turn) {
    const int i = turn.item;
    warper.enqueue_consistency_mask(there[i], back[i], mask[i], turn.stream, {relative, absolute});
  });
  return call.result(mask);
}

void add_warper(nb::module_& module) {
  const ConsistencyOptions defaults;
  nb::class_<Warping> warper(module, "Warper", "Follows a flow, to warp an image or to check it.");
  warper
      .def(
          "__init__",
          [](Warping* self, nb::handle device, int threads) {
            new (self) Warping({device, threads}, [](const Device& on) { return Warper(on); });
          },
          "device"_a = "auto", nb::kw_only(), "threads"_a = 0)
      .def("warp", warp, "image"_a, "flow"_a, nb::kw_only(), "out"_a = nb::none(),
           "layout"_a = nb::none(),
           "image(x + u, y + v), bilinear, with the edge repeated. So the second image, warped by\n"
           "the flow from the first, looks like the first.")
      .def(
          "consistency_mask", consistency_mask, "forward"_a, "backward"_a, nb::kw_only(),
          "relative"_a = defaults.relative, "absolute"_a = defaults.absolute, "out"_a = nb::none(),
          "layout"_a = nb::none(),
          "uint8: 255 where the backward flow b at the end of the forward flow f leads back, with\n"
          "|f + b|^2 <= relative (|f|^2 + |b|^2) + absolute. Elsewhere it is 0.");
  add_description(warper, [](const Warping& /*self*/) { return nb::dict(); });
}

}  // namespace

std::optional<std::string> frame_layout(nb::handle clip, const Layout& layout) {
  Axes axes(layout, Batching::required);
  if (layout) {
    return std::string(without_batch(*layout));
  }
  if (!framework_of(clip).is_none()) {
    axes.places_in(nb::cast<std::vector<std::int64_t>>(clip.attr("shape")), "frames", false);
  }
  return std::nullopt;
}

void add_flow(nb::module_& module) {
  nb::class_<Flow>(module, "FlowSolver", "Any optical flow method. Threads may share one.")
      .def("compute", compute, "first"_a, "second"_a, nb::kw_only(), "initial_flow"_a = nb::none(),
           "out"_a = nb::none(), "layout"_a = nb::none(), "channels"_a = "rgb",
           "The flow of a pair, or of a batch of pairs: float32 with the channels (u, v), in\n"
           "pixels, so that first(x, y) ~ second(x + u, y + v).\n\n"
           "The images are grey or colour, and uint8, uint16 or float32.")
      .def("compute_sequence", compute_sequence, "frames"_a, nb::kw_only(), "out"_a = nb::none(),
           "layout"_a = nb::none(), "channels"_a = "rgb",
           "The N - 1 flows from each of N frames to the next, as one array.")
      .def("follow", follow, "frames"_a, nb::kw_only(), "layout"_a = nb::none(),
           "channels"_a = "rgb",
           "Yields the same flows one by one, and takes each frame only when it is needed.");
  add_method(module, "TvL1", command::tvl1_flags(),
             "Dual TV-L1 optical flow (Zach, Pock and Bischof, 2007).");
  add_method(module, "Farneback", command::farneback_flags(),
             "Optical flow by polynomial expansion (Farneback, 2003).");
  add_method(module, "Brox", command::brox_flags(),
             "Variational optical flow with gradient constancy (Brox and others, 2004).");
  add_warper(module);
}

}  // namespace haliflow::python

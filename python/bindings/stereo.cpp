#include <nanobind/stl/pair.h>

#include "haliflow/csbp.h"
#include "python/bindings/module.h"
#include "python/bindings/options.h"
#include "python/bindings/solver.h"

namespace haliflow::python {
namespace {

struct Stereo : Solver<Csbp> {
  Stereo(const DeviceChoice& choice, const CsbpOptions& chosen)
      : Solver(choice, [chosen](const Device& on) { return Csbp(on, chosen); }), options(chosen) {}

  CsbpOptions options;
};

std::pair<Array, Array> compute(Stereo& self, const Arrays& left, const Arrays& right,
                                const Array& out, const Array& out_valid, const Layout& layout,
                                std::string_view channels) {
  Call call(layout, channels);
  const Images lefts = call.read(left, "left", Role::picture);
  const Images rights = call.read(right, "right", Role::picture);
  const Output disparity = call.write(out, {lefts.plane(SampleType::f32)});
  const Output valid =
      call.write(out_valid, {.format = lefts.plane(SampleType::u8), .name = "out_valid"});
  self.run(call, call.batch_of(lefts), [&](Csbp& matcher, const Turn& turn) {
    const int i = turn.item;
    matcher.enqueue(lefts[i], rights[i], disparity[i], turn.stream, valid[i]);
  });
  return {call.result(disparity), call.result(valid)};
}

}  // namespace

void add_stereo(nb::module_& module) {
  const ConstructorText text(command::csbp_flags());
  nb::class_<Stereo> stereo(
      module, "Csbp", "Stereo by constant-space belief propagation (Yang, Wang and Ahuja, 2010).");
  stereo
      .def(
          "__init__",
          [](Stereo* self, nb::handle device, int threads, std::string_view preset,
             const nb::kwargs& overrides) {
            const CsbpOptions options =
                overridden(CsbpOptions::preset(preset), command::csbp_flags(), overrides);
            new (self) Stereo({device, threads}, options);
          },
          "device"_a = "auto", nb::kw_only(), "threads"_a = 0, "preset"_a = "default", "options"_a,
          nb::sig(text.signature.c_str()), text.doc.c_str())
      .def("compute", compute, "left"_a, "right"_a, nb::kw_only(), "out"_a = nb::none(),
           "out_valid"_a = nb::none(), "layout"_a = nb::none(), "channels"_a = "rgb",
           "(disparity, valid) of a rectified pair, or of a batch of them.\n\n"
           "The disparity d is float32, with left(x, y) ~ right(x - d, y). `valid` is uint8: 0\n"
           "where the left-right check failed and d is a guess, otherwise 255.");
  add_description(
      stereo, [](const Stereo& self) { return keywords_of(self.options, command::csbp_flags()); });
}

}  // namespace haliflow::python

// Pictures, errors against ground truth, and depth: all are computed on the host.

#include <nanobind/stl/pair.h>

#include "haliflow/depth.h"
#include "haliflow/disparity_report.h"
#include "haliflow/flow_report.h"
#include "python/bindings/call.h"
#include "python/bindings/gil.h"
#include "python/bindings/module.h"
#include "python/bindings/solver.h"

namespace haliflow::python {
namespace {

/// What `compute` makes of each image of `source`, with this type and these channels.
template <typename Compute>
Array derived(Call& call, const Images& source, SampleType type, Channels channels, nb::handle out,
              const Compute& compute) {
  const Output result =
      call.write(out, {{source.format().width, source.format().height, type, channels}});
  const Stream& stream = call.stream();
  Interruption interruption;
  call.run_on_host([&] {
    for (int item = 0; item < call.count(); ++item) {
      interruption.check();
      copy(compute(source[item]), result[item], stream);
    }
  });
  return call.result(result);
}

void add_pictures(nb::module_& module) {
  module.def(
      "flow_picture",
      [](const Arrays& flow, float full_length, const Array& out, const Layout& layout) {
        Call call(layout);
        return derived(call, call.read(flow, "flow", Role::flow), SampleType::u8, Channels::rgb,
                       out, [&](const ImageView& one) { return flow_picture(one, full_length); });
      },
      "flow"_a, "full_length"_a = 0.0, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "Draws flow on the Middlebury colour wheel, as uint8 RGB: hue is direction, and saturation\n"
      "is length over `full_length` (0: the longest vector). Unknown vectors are black.");
  module.def(
      "disparity_picture",
      [](const Arrays& disparity, const Array& out, const Layout& layout) {
        Call call(layout);
        return derived(call, call.read(disparity, "disparity", Role::map), SampleType::u8,
                       Channels::rgb, out, disparity_picture);
      },
      "disparity"_a, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "Draws disparity as uint8 RGB, from blue (far) to red. Unknown pixels are black.");
}

void add_errors(nb::module_& module) {
  module.def(
      "endpoint_error",
      [](const Unchecked& flow, const Unchecked& truth, const Layout& layout) {
        Call call(layout);
        const Images found = call.read(flow, "flow", Role::flow);
        const Images known = call.read(truth, "truth", Role::flow);
        return call.for_each([&](int i) {
          EndpointError error;
          call.run_on_host([&] { error = endpoint_error(found[i], known[i]); });
          return std::pair(error.mean, error.pixels);
        });
      },
      "flow"_a, "truth"_a, nb::kw_only(), "layout"_a = nb::none(),
      "(mean distance, number of pixels) where the truth is known; a list of them for a batch.");
  module.def(
      "bad_pixels",
      [](const Unchecked& disparity, const Unchecked& truth, const Unchecked& mask,
         double threshold, const Layout& layout) {
        Call call(layout);
        const Images found = call.read(disparity, "disparity", Role::map);
        const Images known = call.read(truth, "truth", Role::map);
        const Images where = call.read_if_given(mask, "mask", Role::mask);
        return call.for_each([&](int i) {
          BadPixels bad;
          call.run_on_host(
              [&] { bad = bad_pixels(found[i], known[i], where.if_given(i), threshold); });
          return std::pair(bad.percent, bad.pixels);
        });
      },
      "disparity"_a, "truth"_a, nb::kw_only(), "mask"_a = nb::none(), "threshold"_a = 2.0,
      "layout"_a = nb::none(),
      "(percent that are over `threshold` from the truth, number of pixels) where that is known\n"
      "and the mask is brightest; a list of them for a batch.");
}

void add_depth(nb::module_& module) {
  using Optional = std::optional<double>;
  nb::class_<StereoCamera>(module, "StereoCamera",
                           "A rectified pair of cameras. All but the baseline are in pixels.")
      .def(
          "__init__",
          [](StereoCamera* self, double focal_length, double baseline, Optional principal_x,
             Optional principal_y, double disparity_offset) {
            const StereoCamera camera{focal_length, baseline, principal_x, principal_y,
                                      disparity_offset};
            camera.validate();
            new (self) StereoCamera(camera);
          },
          "focal_length"_a, "baseline"_a, nb::kw_only(), "principal_x"_a = nb::none(),
          "principal_y"_a = nb::none(), "disparity_offset"_a = 0.0,
          "The left principal point is by default the image's middle. `disparity_offset` is the\n"
          "right one's x less the left's.")
      .def_ro("focal_length", &StereoCamera::focal_length)
      .def_ro("baseline", &StereoCamera::baseline)
      .def_ro("principal_x", &StereoCamera::principal_x)
      .def_ro("principal_y", &StereoCamera::principal_y)
      .def_ro("disparity_offset", &StereoCamera::disparity_offset)
      .def("__reduce__", [](nb::handle_t<StereoCamera> self) {
        nb::dict keywords;
        for (const char* name :
             {"focal_length", "baseline", "principal_x", "principal_y", "disparity_offset"}) {
          keywords[name] = self.attr(name);
        }
        return nb::borrow<Unchecked>(rebuilt_from(self, keywords));
      });
  module.def(
      "depth_from_disparity",
      [](const Arrays& disparity, const StereoCamera& camera, const Array& out,
         const Layout& layout) {
        Call call(layout);
        return derived(call, call.read(disparity, "disparity", Role::map), SampleType::f32,
                       Channels::grey, out,
                       [&](const ImageView& one) { return depth_from_disparity(one, camera); });
      },
      "disparity"_a, "camera"_a, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "focal_length * baseline / (d + disparity_offset); NaN where the divisor is not positive.");
}

}  // namespace

void add_reports(nb::module_& module) {
  add_pictures(module);
  add_errors(module);
  add_depth(module);
}

}  // namespace haliflow::python

#include <nanobind/stl/filesystem.h>

#include <memory>

#include "haliflow/depth.h"
#include "haliflow/frames.h"
#include "haliflow/io.h"
#include "python/bindings/call.h"
#include "python/bindings/gil.h"
#include "python/bindings/iterator.h"
#include "python/bindings/module.h"

namespace haliflow::python {
namespace {

using Path = std::filesystem::path;

class NumPyArray : public nb::object {
  NB_OBJECT(NumPyArray, object, "numpy.typing.NDArray[typing.Any]", is_anything)
};

template <typename Work>
auto without_gil(const Work& work) {
  const WithoutGil unlocked;
  return work();
}

NumPyArray to_numpy(const Image& image) {
  const Axes interleaved(std::nullopt, Batching::refused);
  return nb::borrow<NumPyArray>(
      exported<nb::numpy>(image, image, interleaved.shape_of(1, image.format(), false)));
}

auto read_frames(const Path& path) {
  const auto reader = without_gil([&] { return std::make_shared<FrameReader>(path); });
  for (const Path& stray : reader->strays()) {
    if (PyErr_WarnFormat(PyExc_UserWarning, 1, "'%S' has no number, and is left out",
                         nb::cast(stray).ptr()) != 0) {
      throw nb::python_error();
    }
  }
  return iterator_of<NumPyArray>([reader](Source& /*none*/) {
    const std::optional<Frame> frame = without_gil([&] { return reader->next(); });
    return frame ? nb::object(to_numpy(frame->image)) : nb::object();
  });
}

void add_readers(nb::module_& module) {
  const auto add = [&](const char* name, Image (*read)(const Path&), const char* doc) {
    module.def(
        name,
        [read](const Path& path) { return to_numpy(without_gil([&] { return read(path); })); },
        "path"_a, doc);
  };
  add("read_image", read_image,
      "Reads PNG, JPEG, TIFF, BMP, PGM, PPM, PFM or .npy at its full depth: HW, or HWC in RGB or "
      "RGBA.");
  add("read_flow", read_flow, "Reads .flo, KITTI PNG or .npy as HWC. Unknown vectors are NaN.");
  module.def(
      "read_disparity",
      [](const Path& path, double scale) {
        return to_numpy(without_gil([&] { return read_disparity(path, scale); }));
      },
      "path"_a, "scale"_a = 0.0,
      "Reads a grey image's values over `scale`; 0 is 256 for 16 bits, as in KITTI, and otherwise\n"
      "1. Unknown pixels are NaN.");
  module.def("read_frames", read_frames, "path"_a,
             "Yields the frames of a video (as uint8 RGB), a folder of images or a TIFF stack.");
}

void add_writers(nb::module_& module) {
  const auto add = [&](const char* name, void (*write)(const Path&, const ImageView&),
                       const char* parameter, Role role, const char* doc) {
    module.def(
        name,
        [=](const Path& path, const Unchecked& array, const Layout& layout) {
          Call call(layout, "rgb", Batching::refused);
          const Images image = call.read(array, parameter, role);
          call.run_on_host([&] { write(path, image[0]); });
        },
        "path"_a, nb::arg(parameter), nb::kw_only(), "layout"_a = nb::none(), doc);
  };
  add("write_flow", write_flow, "flow", Role::flow, "Writes .flo, KITTI .png or .npy.");
  add("write_disparity", write_disparity, "disparity", Role::map,
      "Writes .pfm, KITTI .png or .npy.");
  add("write_depth", write_depth, "depth", Role::map, "Writes .pfm, KITTI .png or .npy.");
  module.def(
      "write_image",
      [](const Path& path, const Unchecked& array, const Layout& layout,
         std::string_view channels) {
        Call call(layout, channels, Batching::refused);
        const Images image = call.read(array, "image", Role::any);
        call.run_on_host([&] { write_image(path, image[0]); });
      },
      "path"_a, "image"_a, nb::kw_only(), "layout"_a = nb::none(), "channels"_a = "rgb",
      "Writes uint8 or uint16 as .png, or any type as .npy. A .npy keeps the image's order of\n"
      "channels, even bgr.");
  module.def(
      "write_point_cloud",
      [](const Path& path, const Unchecked& disparity, const StereoCamera& camera,
         const Unchecked& left, const Unchecked& valid, const Layout& layout,
         std::string_view channels) {
        Call call(layout, channels, Batching::refused);
        const Images colours = call.read(left, "left", Role::picture);
        const Images map = call.read(disparity, "disparity", Role::map);
        const Images where = call.read_if_given(valid, "valid", Role::mask);
        call.run_on_host(
            [&] { write_point_cloud(path, map[0], camera, colours[0], where.if_given(0)); });
      },
      "path"_a, "disparity"_a, "camera"_a, "left"_a, nb::kw_only(), "valid"_a = nb::none(),
      "layout"_a = nb::none(), "channels"_a = "rgb",
      "Writes .ply: a point for each valid pixel that has a depth. `layout` is that of `left`,\n"
      "which colours them.");
}

}  // namespace

void add_files(nb::module_& module) {
  add_readers(module);
  add_writers(module);
}

}  // namespace haliflow::python

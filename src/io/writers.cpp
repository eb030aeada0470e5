#include "src/io/writers.h"

#include <string>

#include "haliflow/io.h"
#include "src/io/disparity.h"
#include "src/io/extension.h"
#include "src/io/fault.h"
#include "src/io/flo.h"
#include "src/io/flow_field.h"
#include "src/io/kitti.h"
#include "src/io/npy.h"
#include "src/io/png.h"

namespace haliflow {
namespace io {
namespace {

auto* flow_writer(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension == ".flo") {
    return &write_flo;
  }
  if (extension == ".png") {
    return &write_kitti;
  }
  if (extension == ".npy") {
    return &write_npy_flow;
  }
  throw file_error("write", path, "the extension for flow must be .flo, .png or .npy");
}

auto* image_writer(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension != ".png" && extension != ".npy") {
    throw file_error("write", path, "the extension for an image must be .png or .npy");
  }
  return extension == ".png" ? &write_png : &write_npy_image;
}

auto* map_writer(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension != ".pfm" && extension != ".png" && extension != ".npy") {
    throw file_error("write", path,
                     "the extension for disparity or depth must be .pfm, .png or .npy");
  }
  return extension == ".pfm"   ? &write_pfm
         : extension == ".png" ? &write_kitti_map
                               : &write_npy_image;
}

}  // namespace

void check_flow_extension(const std::filesystem::path& path) {
  flow_writer(path);
}

void check_image_extension(const std::filesystem::path& path) {
  image_writer(path);
}

void check_map_extension(const std::filesystem::path& path) {
  map_writer(path);
}

void check_cloud_extension(const std::filesystem::path& path) {
  if (lower_case_extension(path) != ".ply") {
    throw file_error("write", path, "the extension for a point cloud must be .ply");
  }
}

void write_map(StagedFile& file, const ImageView& map) {
  auto* const write = map_writer(file.path());
  naming_file("write", file.path(), [&] { write(file, host_map(map, "the map")); });
  file.close();
}

void write_depth(StagedFile& file, const ImageView& depth) {
  const bool is_kitti = map_writer(file.path()) == &write_kitti_map;
  write_map(file, is_kitti ? without_far_depths(depth) : depth);
}

void write_flow(StagedFile& file, const ImageView& flow) {
  auto* const write = flow_writer(file.path());
  naming_file("write", file.path(), [&] { write(file, FlowField(flow, "flow")); });
  file.close();
}

void write_image(StagedFile& file, const ImageView& image) {
  auto* const write = image_writer(file.path());
  naming_file("write", file.path(), [&] { write(file, image); });
  file.close();
}

}  // namespace io

void write_flow(const std::filesystem::path& path, const ImageView& flow) {
  io::StagedFile file(path);
  io::write_flow(file, flow);
  file.commit();
}

void write_image(const std::filesystem::path& path, const ImageView& image) {
  io::StagedFile file(path);
  io::write_image(file, image);
  file.commit();
}

void write_depth(const std::filesystem::path& path, const ImageView& depth) {
  io::StagedFile file(path);
  io::write_depth(file, depth);
  file.commit();
}

void write_disparity(const std::filesystem::path& path, const ImageView& disparity) {
  io::StagedFile file(path);
  io::write_map(file, disparity);
  file.commit();
}

}  // namespace haliflow

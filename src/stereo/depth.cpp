#include "src/stereo/depth.h"

#include <algorithm>
#include <cmath>

#include "src/io/disparity.h"
#include "src/io/flow_field.h"
#include "src/io/pixels.h"
#include "src/io/writers.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow {

void StereoCamera::validate() const {
  require_range("focal_length", focal_length, 1e-9, 1e9);
  require_range("baseline", baseline, 1e-9, 1e9);
  require_range("principal_x", principal_x.value_or(0), -1e9, 1e9);
  require_range("principal_y", principal_y.value_or(0), -1e9, 1e9);
  require_range("disparity_offset", disparity_offset, -1e9, 1e9);
}

Image depth_from_disparity(const ImageView& disparity, const StereoCamera& camera) {
  camera.validate();
  Image depth = io::host_map(disparity, "the disparity");
  for (float& value : io::samples_of<float>(depth)) {
    const double parallax = value + camera.disparity_offset;
    const auto distance = static_cast<float>(camera.focal_length * camera.baseline / parallax);
    value = distance > 0 && std::isfinite(distance) ? distance : io::kNaN;
  }
  return depth;
}

std::vector<io::Point> stereo::point_cloud(const Image& depth, const StereoCamera& camera,
                                           const ImageView& left,
                                           const std::optional<ImageView>& valid) {
  check_picture(left, "the left image");
  const Image colours = io::host_floats(left, "the left image", depth);
  const ImageView rgb = rgb_view(colours);
  // Deeper images state no white.
  const float white = left.type() == SampleType::u8 ? 255 : io::brightest_colour(colours);
  const Image kept = valid ? io::host_floats(*valid, "the validity mask", depth) : depth;
  const double centre_x = camera.principal_x.value_or((depth.width() - 1) / 2.0);
  const double centre_y = camera.principal_y.value_or((depth.height() - 1) / 2.0);

  std::vector<io::Point> points;
  for (int y = 0; y < depth.height(); ++y) {
    for (int x = 0; x < depth.width(); ++x) {
      const float z = depth.at<float>(x, y);
      const auto byte = [&](int channel) {
        const float share = rgb.at<float>(x, y, channel) / white;
        return static_cast<std::uint8_t>(std::lround(share > 0 ? 255 * std::min(share, 1.0F) : 0));
      };
      if (!std::isnan(z) && kept.at<float>(x, y) != 0) {
        points.push_back({static_cast<float>((x - centre_x) * z / camera.focal_length),
                          static_cast<float>((y - centre_y) * z / camera.focal_length), z, byte(0),
                          byte(1), byte(2)});
      }
    }
  }
  return points;
}

void write_point_cloud(const std::filesystem::path& path, const ImageView& disparity,
                       const StereoCamera& camera, const ImageView& left,
                       const std::optional<ImageView>& valid) {
  io::check_cloud_extension(path);
  io::StagedFile file(path);
  io::write_ply(file,
                stereo::point_cloud(depth_from_disparity(disparity, camera), camera, left, valid));
  file.commit();
}

}  // namespace haliflow

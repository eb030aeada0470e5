#include "bench/samples.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "src/io/fault.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kBorder = 12;

/// From a file of words like "scale=4". It is 0 without the file, or without the word.
double stated(const fs::path& path, const std::string& name) {
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const std::size_t place = text.substr(0, text.find('#')).find(name + "=");
  double value = 0;
  if (place != std::string::npos) {
    std::istringstream(text.substr(place + name.size() + 1)) >> value;
    if (value <= 0) {
      throw io::file_error("read", path, name + " must be a positive number");
    }
  }
  return value;
}

Sample read_stereo(const fs::path& folder, const fs::path& truth) {
  const fs::path settings = folder / "scale.txt";
  const double scale = stated(settings, "scale");
  if (exists(settings) && scale == 0) {
    throw io::file_error("read", settings, "it has no word like scale=4");
  }
  Sample sample{Task::stereo,
                {read_image(folder / "left.png"), read_image(folder / "right.png")},
                read_disparity(truth, scale)};
  if (exists(folder / "nonocc.png")) {
    sample.mask = read_image(folder / "nonocc.png");
  }
  double disparities = stated(settings, "ndisp");
  if (disparities == 0) {
    disparities = 16 * std::ceil((ArrayOps(Device::cpu()).extremes(sample.truth).max + 1) / 16);
  }
  require_range("the number of disparities", disparities, 1, kMaxDisparities);
  sample.disparities = static_cast<int>(disparities);
  return sample;
}

Sample read_clip(const fs::path& folder, const fs::path& truth) {
  Sample sample{Task::superres, {}, read_image(truth)};
  for (FrameReader reader(folder / "low"); const auto frame = reader.next();) {
    sample.images.push_back(frame->image);
  }
  require(std::ssize(sample.images) > kScoredFrame, "the number of frames", sample.images.size(),
          "must be at least 8");
  ImageFormat enlarged = sample.images[0].format();
  const int scale = sample.truth.width() / enlarged.width;
  enlarged = {enlarged.width * scale, enlarged.height * scale, enlarged.type, enlarged.channels};
  require(sample.truth.format() == enlarged && enlarged.type == SampleType::u8 && scale > 1,
          "the truth", to_string(sample.truth.format()),
          "must be 8-bit, and a whole multiple of the frames");
  return sample;
}

}  // namespace

double Sample::score(const ImageView& result) const {
  if (task == Task::flow) {
    return endpoint_error(result, truth).mean;
  }
  return task == Task::stereo ? bad_pixels(result, truth, mask).percent
                              : psnr(result, truth, kBorder);
}

fs::path truth_file(Task task, const fs::path& folder) {
  const fs::path first = folder / (task == Task::flow     ? "flow10.flo"
                                   : task == Task::stereo ? "disp.pfm"
                                                          : "high_007.png");
  const fs::path png = fs::path(first).replace_extension(".png");
  return !exists(first) && exists(png) ? png : first;
}

Sample read_sample(Task task, const fs::path& folder) {
  const fs::path truth = truth_file(task, folder);
  return io::naming_file("read", folder, [&] {
    if (task == Task::superres) {
      return read_clip(folder, truth);
    }
    Sample sample =
        task == Task::stereo
            ? read_stereo(folder, truth)
            : Sample{task,
                     {read_image(folder / "frame10.png"), read_image(folder / "frame11.png")},
                     read_flow(truth)};
    for (const Image& image : sample.images) {
      check_same_size(image, "an image", sample.truth, "the truth");
    }
    return sample;
  });
}

double psnr(const ImageView& image, const ImageView& truth, int margin) {
  check_same_size(image, "the image", truth, "the truth");
  const int channels = channel_count(image.channels());
  require(channels == channel_count(truth.channels()), "the image", to_string(image.format()),
          "must have the channels of the truth");
  double squares = 0;
  double samples = 0;
  for (int y = margin; y < image.height() - margin; ++y) {
    for (int x = margin; x < image.width() - margin; ++x) {
      for (int c = 0; c < channels; ++c, ++samples) {
        squares += std::pow(image.at<std::uint8_t>(x, y, c) - truth.at<std::uint8_t>(x, y, c), 2);
      }
    }
  }
  return 10 * std::log10(255.0 * 255 * samples / squares);
}

Image enlarge_frame(const Device& device, const BtvL1Options& options,
                    const std::vector<Image>& clip, int frame) {
  BtvL1 solver(device, options);
  // Earlier results must be pulled, so the clip starts as late as it can.
  int pulled = std::max(0, frame - options.radius);
  for (std::size_t next = pulled;; ++next) {
    next < clip.size() ? solver.push(clip[next]) : solver.flush();
    while (const std::optional<Image> result = solver.pull()) {
      if (pulled++ == frame) {
        return *result;
      }
    }
  }
}

}  // namespace haliflow::bench

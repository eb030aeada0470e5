#pragma once

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "haliflow/image.h"
#include "tools/scenes/scene.h"

namespace haliflow::bench {

struct Input {
  std::string name;
  /// Within the data folder. Its images are enlarged if they are smaller than this input.
  std::string folder;
  int width = 0;
  int height = 0;
};

/// The frame at this time of a clip of two or more that plays forwards and backwards.
inline int there_and_back(int time, std::size_t frames) {
  const int last = static_cast<int>(frames) - 1;
  return last - std::abs(time % (2 * last) - last);
}

/// Reads each input once from a data folder, or generates it if either has no folder. Its images
/// are 8-bit, and on the host.
class Inputs {
 public:
  explicit Inputs(std::filesystem::path data) : data_(std::move(data)) {}

  /// In grey.
  const std::vector<Image>& frames(const Input& input);
  /// In colour: left, then right.
  const std::vector<Image>& views(const Input& input, int disparities);

  /// In colour.
  const std::vector<Image>& clip(const Input& input);

 private:
  bool generates(const Input& input) const { return data_.empty() || input.folder.empty(); }
  const std::vector<Image>& pair(const Input& input, const scenes::Scene& scene,
                                 const std::array<const char*, 2>& files, Channels channels);

  std::filesystem::path data_;
  std::map<std::string, std::vector<Image>> images_;
};

}  // namespace haliflow::bench

#pragma once

#include <array>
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

/// 8-bit, on the host.
struct ImagePair {
  Image first;
  Image second;
};

/// Reads each input once from a data folder, or generates it if there is none.
class Inputs {
 public:
  explicit Inputs(std::filesystem::path data) : data_(std::move(data)) {}

  /// In grey.
  const ImagePair& frames(const Input& input);
  /// In colour: left, then right.
  const ImagePair& views(const Input& input, int disparities);

  /// In colour.
  const std::vector<Image>& clip(const Input& input);

 private:
  const ImagePair& pair(const Input& input, const scenes::Scene& scene,
                        const std::array<const char*, 2>& files, Channels channels);

  std::filesystem::path data_;
  std::map<std::string, ImagePair> pairs_;
  std::map<std::string, std::vector<Image>> clips_;
};

}  // namespace haliflow::bench

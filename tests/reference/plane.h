// The references are plain loops in double precision, written from the mathematics alone.
#pragma once

#include <algorithm>
#include <vector>

namespace haliflow::reference {

class Plane {
 public:
  Plane(int width, int height)
      : width_(width), height_(height), values_(static_cast<std::size_t>(width) * height) {}

  /// With `value(x, y)` at each pixel.
  template <typename Value>
  static Plane of(int width, int height, const Value& value) {
    Plane plane(width, height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        plane.values_[y * width + x] = value(x, y);
      }
    }
    return plane;
  }

  template <typename Value>
  Plane map(const Value& value) const {
    return of(width_, height_, value);
  }

  int width() const { return width_; }
  int height() const { return height_; }
  bool contains(int x, int y) const { return x >= 0 && x < width_ && y >= 0 && y < height_; }

  /// The edge repeats outside.
  double operator()(int x, int y) const {
    return values_[std::clamp(y, 0, height_ - 1) * width_ + std::clamp(x, 0, width_ - 1)];
  }

 private:
  int width_;
  int height_;
  std::vector<double> values_;
};

using Stack = std::vector<Plane>;

}  // namespace haliflow::reference

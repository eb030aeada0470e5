#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "haliflow/error.h"
#include "haliflow/flow.h"
#include "haliflow/io.h"
#include "tests/support/images.h"

namespace haliflow::io_test {

namespace fs = std::filesystem;
using namespace std::string_literals;
using enum SampleType;
using enum Channels;
using ::testing::HasSubstr;

inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// An image as plain interleaved values, to compare and print. NaN equals NaN.
struct Pixels {
  ImageFormat format;
  std::vector<float> samples;

  float at(int x, int y, int channel = 0) const;
  bool operator==(const Pixels& other) const;
};
std::ostream& operator<<(std::ostream& out, const Pixels& pixels);

Pixels pixels_of(const ImageView& view);
Pixels make_pixels(const ImageFormat& format, const std::function<float(int, int, int)>& sample);
/// Whole numbers in 0..white.
Pixels random_pixels(const ImageFormat& format, int white, unsigned seed = 1);
Image image_of(const Pixels& pixels);
/// How a picture stored with a TIFF or EXIF orientation is meant to look.
Pixels as_displayed(const Pixels& stored, int orientation);

inline test::ScatteredImage scattered(const Pixels& pixels, std::mt19937& random) {
  return {image_of(pixels), Location::host(), random};
}

template <typename T>
std::string bytes_of(std::initializer_list<T> values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const T& value : values) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (order != std::endian::native) {
      std::reverse(bytes.end() - sizeof value, bytes.end());
    }
  }
  return bytes;
}

/// Without the prefix that JPEG gives it.
std::string exif_data(std::uint16_t orientation, std::endian order);

/// Samples of `bits` each, from the highest bit down, padded to a whole byte.
std::string packed(const std::vector<float>& samples, int bits);

std::string contents_of(const fs::path& path);
/// The message of the FileError that `action` must throw, which must be one line naming `path`.
std::string file_error_of(const fs::path& path, const std::function<void()>& action);

/// Gives each test an empty folder.
class FolderTest : public ::testing::Test {
 protected:
  using Reader = Image (*)(const fs::path&);

  FolderTest();
  ~FolderTest() override;

  fs::path path(const std::string& name) const { return folder_ / name; }
  std::vector<std::string> file_names() const;
  fs::path save(const std::string& bytes, const std::string& name = "input") const;

  Pixels read(const std::string& bytes, Reader reader = read_image) const;
  std::string refusal(const std::string& bytes, Reader reader = read_image) const;
  /// Cut at any length, the file is refused or gives the same pixels. With random bytes changed, it
  /// is refused or gives some image. Nothing is printed.
  void expect_survives_damage(const std::string& bytes, Reader reader = read_image) const;

 private:
  fs::path folder_;
};

}  // namespace haliflow::io_test

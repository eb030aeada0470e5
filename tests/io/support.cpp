#include "tests/io/support.h"

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

namespace haliflow::io_test {
namespace {

void expect_one_line_naming(const fs::path& path, const std::string& message) {
  EXPECT_THAT(message, HasSubstr(path.string()));
  EXPECT_FALSE(message.contains('\n')) << message;
}

}  // namespace

float Pixels::at(int x, int y, int channel) const {
  return samples.at((y * format.width + x) * channel_count(format.channels) + channel);
}

bool Pixels::operator==(const Pixels& other) const {
  const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return format == other.format && std::ranges::equal(samples, other.samples, same);
}

std::ostream& operator<<(std::ostream& out, const Pixels& pixels) {
  return out << pixels.format.width << "x" << pixels.format.height << " "
             << to_string(pixels.format.type) << " " << to_string(pixels.format.channels) << " "
             << ::testing::PrintToString(pixels.samples);
}

Pixels make_pixels(const ImageFormat& format, const std::function<float(int, int, int)>& sample) {
  Pixels pixels{format, {}};
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      for (int c = 0; c < channel_count(format.channels); ++c) {
        pixels.samples.push_back(sample(x, y, c));
      }
    }
  }
  return pixels;
}

Pixels pixels_of(const ImageView& view) {
  return make_pixels(view.format(), [&](int x, int y, int c) -> float {
    return view.type() == u8    ? view.at<std::uint8_t>(x, y, c)
           : view.type() == u16 ? view.at<std::uint16_t>(x, y, c)
                                : view.at<float>(x, y, c);
  });
}

Pixels random_pixels(const ImageFormat& format, int white, unsigned seed) {
  std::mt19937 random(seed);
  return make_pixels(format, [&](int, int, int) { return random() % (white + 1); });
}

Image image_of(const Pixels& pixels) {
  Image image(pixels.format);
  if (image.type() == u8) {
    std::ranges::copy(pixels.samples, &image.at<std::uint8_t>(0, 0));
  } else if (image.type() == u16) {
    std::ranges::copy(pixels.samples, &image.at<std::uint16_t>(0, 0));
  } else {
    std::ranges::copy(pixels.samples, &image.at<float>(0, 0));
  }
  return image;
}

Pixels as_displayed(const Pixels& stored, int orientation) {
  ImageFormat format = stored.format;
  const int right = format.width - 1;
  const int bottom = format.height - 1;
  if (orientation >= 5) {
    std::swap(format.width, format.height);
  }
  return make_pixels(format, [&](int x, int y, int c) {
    const std::pair<int, int> sources[] = {
        {x, y}, {right - x, y},  {right - x, bottom - y}, {x, bottom - y},
        {y, x}, {y, bottom - x}, {right - y, bottom - x}, {right - y, x}};
    return stored.at(sources[orientation - 1].first, sources[orientation - 1].second, c);
  });
}

std::string exif_data(std::uint16_t orientation, std::endian order) {
  return (order == std::endian::big ? "MM" : "II") + bytes_of<std::uint16_t>({42}, order) +
         bytes_of({8}, order) + bytes_of<std::uint16_t>({2, 256, 3, 0, 0, 5, 0, 274, 3}, order) +
         bytes_of({1}, order) + bytes_of<std::uint16_t>({orientation, 0, 0, 0}, order);
}

std::string packed(const std::vector<float>& samples, int bits) {
  std::string bytes((samples.size() * bits + 7) / 8, '\0');
  std::size_t position = 0;
  for (const float sample : samples) {
    for (int bit = bits - 1; bit >= 0; --bit, ++position) {
      bytes[position / 8] |= (static_cast<int>(sample) >> bit & 1) << (7 - position % 8);
    }
  }
  return bytes;
}

std::string contents_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string file_error_of(const fs::path& path, const std::function<void()>& action) {
  try {
    action();
  } catch (const FileError& error) {
    expect_one_line_naming(path, error.what());
    return error.what();
  }
  ADD_FAILURE() << "no FileError for " << path;
  return {};
}

FolderTest::FolderTest() {
  std::string pattern = fs::temp_directory_path() / "haliflow-io-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot make " + pattern);
  }
  folder_ = pattern;
}

FolderTest::~FolderTest() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::vector<std::string> FolderTest::file_names() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
    names.push_back(entry.path().lexically_relative(folder_));
  }
  std::ranges::sort(names);
  return names;
}

fs::path FolderTest::save(const std::string& bytes, const std::string& name) const {
  fs::remove(path(name));  // Some file systems wait for the disk when a file is overwritten.
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

Pixels FolderTest::read(const std::string& bytes, Reader reader) const {
  return pixels_of(reader(save(bytes)));
}

std::string FolderTest::refusal(const std::string& bytes, Reader reader) const {
  const fs::path file = save(bytes);
  return file_error_of(file, [&] { reader(file); });
}

void FolderTest::expect_survives_damage(const std::string& bytes, Reader reader) const {
  const auto try_read = [&](const std::string& damaged) -> std::optional<Image> {
    const fs::path file = save(damaged);
    try {
      return reader(file);
    } catch (const FileError& error) {
      expect_one_line_naming(file, error.what());
      return std::nullopt;
    }
  };
  const Pixels whole = read(bytes, reader);
  ::testing::internal::CaptureStderr();
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    if (const auto image = try_read(bytes.substr(0, length))) {
      EXPECT_EQ(pixels_of(*image), whole) << "cut at " << length << " of " << bytes.size();
    }
  }
  std::mt19937 random(7);
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = bytes;
    for (int change = 0; change <= trial % 4; ++change) {
      const std::size_t position = random() % damaged.size();
      damaged[position] = static_cast<char>(random());
    }
    if (const auto image = try_read(damaged)) {
      EXPECT_NO_THROW(check_size(image->width(), image->height()));
    }
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace haliflow::io_test

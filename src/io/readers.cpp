#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "haliflow/io.h"
#include "src/io/disparity.h"
#include "src/io/fault.h"
#include "src/io/flo.h"
#include "src/io/input_file.h"
#include "src/io/jpeg.h"
#include "src/io/kitti.h"
#include "src/io/netpbm.h"
#include "src/io/npy.h"
#include "src/io/png.h"
#include "src/io/samples.h"
#include "src/io/tiff.h"
#include "src/io/video.h"
#include "src/rules.h"

namespace haliflow {
namespace io {
namespace {

constexpr std::size_t kSignatureBytes = 8;

#ifdef HALIFLOW_WITH_FFMPEG
/// FFmpeg would allocate first, and take a file that lacks a few bytes for one with unpadded rows.
void check_bmp_header(InputFile& file) {
  constexpr std::size_t kHeaderBytes = 34;
  std::string header = file.peek(kHeaderBytes);
  header.resize(kHeaderBytes);
  const auto field = [&](int offset, int bytes) {
    return load_integer(&header[offset], bytes, std::endian::little);
  };
  file.require(std::max<std::uint64_t>(kSignatureBytes, field(2, 4)));
  const bool is_os2 = field(14, 4) == 12;  // with 16-bit sides, and never compressed
  const int side_bytes = is_os2 ? 2 : 4;
  const std::int64_t width = static_cast<std::int32_t>(field(18, side_bytes));
  const std::int64_t rows = static_cast<std::int32_t>(field(18 + side_bytes, side_bytes));
  check_size(width, std::abs(rows));
  if (const bool has_runs = !is_os2 && (field(30, 4) == 1 || field(30, 4) == 2); !has_runs) {
    file.require(width * std::abs(rows) * field(20 + 2 * side_bytes, 2) / 8);
  }
}

Image read_bmp(InputFile& file) {
  check_bmp_header(file);
  if (const std::optional<Image> image = open_video(file)->next()) {
    return *image;
  }
  throw Fault("it holds no image");
}
#endif

Image read_any_image(InputFile& file) {
  const std::string start = file.peek(kSignatureBytes);
  if (is_png(start)) {
    return read_png(file);
  }
  if (is_jpeg(start)) {
#ifdef HALIFLOW_WITH_JPEG
    return read_jpeg(file);
#else
    throw Fault("it is JPEG, which this build leaves out (HALIFLOW_WITH_JPEG)");
#endif
  }
  if (is_tiff(start)) {
#ifdef HALIFLOW_WITH_TIFF
    return read_tiff(file);
#else
    throw Fault("it is TIFF, which this build leaves out (HALIFLOW_WITH_TIFF)");
#endif
  }
  if (start.starts_with("BM")) {
#ifdef HALIFLOW_WITH_FFMPEG
    return read_bmp(file);
#else
    throw Fault("it is BMP, which this build leaves out (HALIFLOW_WITH_FFMPEG)");
#endif
  }
  if (is_pnm(start)) {
    return read_pnm(file);
  }
  if (is_pfm(start)) {
    return read_pfm(file);
  }
  if (is_npy(start)) {
    return read_npy_image(file);
  }
  throw Fault(is_flo(start) ? "it is .flo flow, not an image"
                            : "unknown format: not PNG, JPEG, TIFF, BMP, PGM, PPM, PFM or .npy");
}

Image read_any_flow(InputFile& file) {
  const std::string start = file.peek(kSignatureBytes);
  if (is_flo(start)) {
    return read_flo(file);
  }
  if (is_png(start)) {
    return read_kitti(file);
  }
  if (is_npy(start)) {
    return read_npy_flow(file);
  }
  throw Fault("unknown format for flow: not .flo, KITTI PNG or .npy");
}

Image read_file(const std::filesystem::path& path, Image (&read)(InputFile&)) {
  return naming_file("read", path, [&] {
    InputFile file(path);
    return read(file);
  });
}

}  // namespace
}  // namespace io

Image read_image(const std::filesystem::path& path) {
  return io::read_file(path, io::read_any_image);
}

Image read_flow(const std::filesystem::path& path) {
  return io::read_file(path, io::read_any_flow);
}

Image read_disparity(const std::filesystem::path& path, double scale) {
  require(scale == 0 || (scale >= 1e-9 && scale <= 1e9), "scale", scale,
          "must be 0 (automatic) or from 1e-9 to 1e9");
  const Image stored = read_image(path);
  return io::naming_file("read", path, [&] { return io::decode_disparity(stored, scale); });
}

}  // namespace haliflow

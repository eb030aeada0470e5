// NumPy's array format: a signature, a version, a Python dictionary as text, then the elements.

#include "src/io/npy.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "haliflow/flow.h"
#include "src/io/fault.h"
#include "src/io/pixels.h"
#include "src/io/samples.h"

namespace haliflow::io {
namespace {

struct Header {
  Encoding encoding;
  bool boolean = false;
  bool fortran_order = false;
  std::vector<std::int64_t> shape;
};

/// The sides of an image, and how its channels are stored.
struct Layout {
  std::int64_t height;
  std::int64_t width;
  Channels channels;
  bool channels_first;
};

Fault damaged(std::string_view key) {
  return Fault("the .npy header has no valid '" + std::string(key) + "'");
}

std::string_view skip(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

/// The dictionary's text from the value of `key` onwards.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t position = dictionary.find(key);
  const std::size_t colon = dictionary.find(':', position);
  if (colon == std::string_view::npos) {
    throw damaged(key);
  }
  return skip(dictionary.substr(colon + 1), " ");
}

/// From text such as '<f4': the byte order, the kind of number and its bytes.
void parse_element_type(std::string_view text, Header& header) {
  const auto is_one_of = [&](std::size_t index, std::string_view letters) {
    return index < text.size() && letters.contains(text[index]);
  };
  if (!is_one_of(0, "'\"") || !is_one_of(1, "<>|=") || !is_one_of(2, "buif") ||
      !is_one_of(3, text[2] == 'b' ? "1" : "1248") || !is_one_of(4, "'\"")) {
    throw Fault("the array's elements must be bool, integers or floats of at most 64 bits");
  }
  header.boolean = text[2] == 'b';
  header.encoding.kind = text[2] == 'f'   ? Encoding::Kind::floating
                         : text[2] == 'i' ? Encoding::Kind::signed_integer
                                          : Encoding::Kind::unsigned_integer;
  header.encoding.bits = 8 * (text[3] - '0');
  header.encoding.order = text[1] == '>' ? std::endian::big : std::endian::little;
}

std::vector<std::int64_t> parse_shape(std::string_view text) {
  constexpr std::size_t kMaxDimensions = 64;
  if (!text.starts_with('(')) {
    throw damaged("shape");
  }
  std::vector<std::int64_t> shape;
  text = skip(text.substr(1), " ");
  while (!text.starts_with(')')) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc() || shape.size() > kMaxDimensions) {
      throw damaged("shape");
    }
    text = skip(text.substr(end - text.data()), "L, ");  // Python 2 ends long integers with L.
  }
  return shape;
}

Header read_header(InputFile& file) {
  constexpr std::uint64_t kMaxHeaderBytes = 1 << 20;
  file.read_string(kNpySignature.size());
  const int version = static_cast<std::uint8_t>(file.read_string(2)[0]);
  if (version < 1 || version > 3) {
    throw Fault("the .npy version is " + std::to_string(version) + ", but must be 1, 2 or 3");
  }
  std::uint32_t length = 0;
  file.read(&length, version == 1 ? 2 : 4);
  if (length > kMaxHeaderBytes) {
    throw Fault("the .npy header is longer than 1 MiB");
  }
  const std::string dictionary = file.read_string(length);

  Header header;
  parse_element_type(value_of(dictionary, "descr"), header);
  header.shape = parse_shape(value_of(dictionary, "shape"));
  const std::string_view fortran_order = value_of(dictionary, "fortran_order");
  header.fortran_order = fortran_order.starts_with("True");
  if (!header.fortran_order && !fortran_order.starts_with("False")) {
    throw damaged("fortran_order");
  }
  return header;
}

/// Finds an image with one of the `wanted` kinds of channel in an array of this shape.
std::optional<Layout> find_layout(std::vector<std::int64_t> shape,
                                  std::initializer_list<Channels> wanted) {
  while (shape.size() > 3 && shape.front() == 1) {  // a batch of one
    shape.erase(shape.begin());
  }
  if (shape.size() == 2) {
    shape.push_back(1);
  }
  if (shape.size() != 3) {
    return std::nullopt;
  }
  // A last side that could count channels is taken to.
  const bool first = shape[2] > 4;
  for (const Channels channels : wanted) {
    if (shape[first ? 0 : 2] == channel_count(channels)) {
      return Layout{shape[first ? 1 : 0], shape[first ? 2 : 1], channels, first};
    }
  }
  return std::nullopt;
}

Fault wrong_shape(const Header& header, const std::string& rule) {
  std::string sides;
  for (const std::int64_t side : header.shape) {
    sides += (sides.empty() ? "" : ", ") + std::to_string(side);
  }
  return Fault("the array's shape is (" + sides + "), but must be " + rule);
}

Image read_elements(InputFile& file, const Header& header, const Layout& layout) {
  // The elements are read in the file's order, and then viewed with the array's own strides.
  Image stored = read_raster(file, layout.width, layout.height, layout.channels, header.encoding);
  const ImageFormat& format = stored.format();
  const std::ptrdiff_t sample = byte_count(format.type);
  const std::ptrdiff_t pixel = sample * channel_count(format.channels);
  Strides strides = layout.channels_first ? Strides::planar(format) : stored.strides();
  if (header.fortran_order) {
    strides = layout.channels_first
                  ? Strides{pixel, pixel * format.height, sample}
                  : Strides{sample, sample * format.height, sample * format.height * format.width};
  }
  return strides == stored.strides()
             ? stored
             : Image(ImageView(stored.data(), format, strides), Location::host());
}

void write_header(StagedFile& file, const ImageFormat& format) {
  // The format pads the header to a multiple of 64 bytes. Every allowed size fits in two.
  constexpr std::size_t kHeaderBytes = 128;
  constexpr char kDictionaryBytes = kHeaderBytes - kNpySignature.size() - 4;
  const int bytes = byte_count(format.type);
  const char kind = to_string(format.type)[0];
  const std::string type = {bytes == 1 ? '|' : '<', kind == 's' ? 'i' : kind,
                            static_cast<char>('0' + bytes)};
  const int channels = channel_count(format.channels);
  std::string header(kNpySignature);
  header += {1, 0, kDictionaryBytes, 0};
  header += "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" +
            std::to_string(format.height) + ", " + std::to_string(format.width) +
            (channels > 1 ? ", " + std::to_string(channels) : "") + "), }";
  header.resize(kHeaderBytes, ' ');
  header.back() = '\n';
  file.write(header.data(), header.size());
}

}  // namespace

Image read_npy_image(InputFile& file) {
  const Header header = read_header(file);
  const auto layout = find_layout(header.shape, {Channels::grey, Channels::rgb, Channels::rgba});
  if (!layout) {
    throw wrong_shape(header,
                      "one image, not a stack: (H, W), or (H, W, C) or (C, H, W) with C 1, 3 or 4");
  }
  Image image = read_elements(file, header, *layout);
  if (header.boolean) {
    stretch_to_8_bits(image, 1);
  }
  return image;
}

Image read_npy_flow(InputFile& file) {
  const Header header = read_header(file);
  const auto layout = find_layout(header.shape, {Channels::uv});
  if (!layout) {
    throw wrong_shape(header, "(H, W, 2) or (2, H, W) for flow");
  }
  if (header.encoding.kind == Encoding::Kind::unsigned_integer) {
    throw Fault("the array is unsigned, but flow must be floats or signed integers");
  }
  return with_unknown_as_nan(read_elements(file, header, *layout));
}

void write_npy_flow(StagedFile& file, const FlowField& flow) {
  write_header(file, flow_format(flow.width(), flow.height()));
  write_vectors(file, flow, kNaN);
}

void write_npy_image(StagedFile& file, const ImageView& image) {
  const Image dense(image, Location::host());
  write_header(file, dense.format());
  file.write(dense.data(), dense.strides().row * dense.height());
}

}  // namespace haliflow::io

// PGM, PPM and PFM, which share a header of words: a signature, width, height and range.

#include "src/io/netpbm.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>

#include "src/io/fault.h"
#include "src/io/pixels.h"
#include "src/io/samples.h"

namespace haliflow::io {
namespace {

/// Reads the words of a header or a text raster, past white space and comments.
class Words {
 public:
  explicit Words(InputFile& file) : file_(file) {
    const std::string start = file.read_string(2);
    variant_ = start[1];
    lines_end_in_crlf_ = file.peek(2) == "\r\n";
  }

  /// The signature's second letter.
  char variant() const { return variant_; }

  template <typename Number>
  Number next(const char* meaning) {
    constexpr std::size_t kLongestWord = 64;
    do {
      advance();
    } while (at_space());
    std::string word;
    for (; letter_ != EOF && !at_space() && word.size() <= kLongestWord; advance()) {
      word += static_cast<char>(letter_);
    }
    if (word.empty()) {
      throw Fault("the file is truncated");
    }
    Number number{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || word.size() > kLongestWord) {
      throw Fault(std::string(meaning) + " is not a valid number");
    }
    return number;
  }

  /// Reads the binary raster that follows the header.
  Image raster(const ImageFormat& format, const Encoding& encoding) {
    // One white space ends the header, so an LF after a CR may be the first byte of the raster.
    const std::uint64_t bytes = Strides::interleaved(format).row * format.height;
    if (letter_ == '\r' && file_.peek(1) == "\n" &&
        (lines_end_in_crlf_ || file_.remaining() > bytes)) {
      file_.get();
    }
    Image image = read_raster(file_, format.width, format.height, format.channels, encoding);
    if (const std::string rest = file_.peek(2); is_pnm(rest) || is_pfm(rest)) {
      throw stack_fault("images");
    }
    return image;
  }

 private:
  bool at_space() const { return letter_ == ' ' || (letter_ >= '\t' && letter_ <= '\r'); }

  /// A comment counts as the line end that closes it.
  void advance() {
    letter_ = file_.get();
    if (letter_ == '#') {
      while (letter_ != '\n' && letter_ != '\r' && letter_ != EOF) {
        letter_ = file_.get();
      }
    }
  }

  InputFile& file_;
  char variant_ = 0;
  bool lines_end_in_crlf_ = false;
  int letter_ = EOF;
};

void check_sample(std::int64_t sample, int maxval) {
  if (sample < 0 || sample > maxval) {
    throw Fault("a sample is " + std::to_string(sample) + ", but must be in 0.." +
                std::to_string(maxval));
  }
}

template <typename T>
Image read_pnm_samples(InputFile& file, Words& words, const ImageFormat& format, int maxval) {
  if (words.variant() >= '5') {
    Image image = words.raster(format, {.bits = 8 * sizeof(T), .order = std::endian::big});
    check_sample(std::ranges::max(samples_of<T>(image)), maxval);
    return image;
  }
  // A sample takes a digit and a separator at least.
  file.require(std::uint64_t{2} * format.width * format.height * channel_count(format.channels) -
               1);
  Image image(format);
  for (T& sample : samples_of<T>(image)) {
    const auto value = words.next<std::int64_t>("a sample");
    check_sample(value, maxval);
    sample = static_cast<T>(value);
  }
  return image;
}

}  // namespace

Image read_pnm(InputFile& file) {
  Words words(file);
  const auto width = words.next<std::int64_t>("the width");
  const auto height = words.next<std::int64_t>("the height");
  const auto maxval = words.next<int>("maxval");
  if (maxval < 1 || maxval > UINT16_MAX) {
    throw Fault("maxval is " + std::to_string(maxval) + ", but must be in 1..65535");
  }
  const bool colour = words.variant() == '3' || words.variant() == '6';
  const bool deep = maxval > UINT8_MAX;
  const ImageFormat format = checked_format(width, height, deep ? SampleType::u16 : SampleType::u8,
                                            colour ? Channels::rgb : Channels::grey);
  Image image = deep ? read_pnm_samples<std::uint16_t>(file, words, format, maxval)
                     : read_pnm_samples<std::uint8_t>(file, words, format, maxval);
  stretch_to_8_bits(image, maxval);
  return image;
}

Image read_pfm(InputFile& file) {
  Words words(file);
  const auto width = words.next<std::int64_t>("the width");
  const auto height = words.next<std::int64_t>("the height");
  // Writers disagree on what the scale's size means, so only its sign is used.
  const auto scale = words.next<double>("the scale");
  if (scale == 0 || std::isnan(scale)) {
    throw Fault("the scale must be negative or positive, to give the byte order");
  }
  const ImageFormat format = checked_format(
      width, height, SampleType::f32, words.variant() == 'F' ? Channels::rgb : Channels::grey);
  const std::endian order = scale < 0 ? std::endian::little : std::endian::big;
  return upright(words.raster(format, Encoding::f32(order)), kBottomUp);
}

}  // namespace haliflow::io

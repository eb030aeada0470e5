#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

struct Frame {
  /// On the host. A video's frames are 8-bit RGB; others are as `read_image` gives them.
  Image image;
  /// The file's stem in a folder, and otherwise the number from 0, as in "00012".
  std::string name;
  /// For messages, such as "'clip/a.png'" or "frame 12 of 'clip.mp4'".
  std::string description;
};

/// Gives the frames of a video, a folder of images or a multi-page TIFF, in order and of one size.
///
/// Damage, or a frame of another size, is a FileError once the frames before it have been given.
/// A reader serves one thread at a time.
class FrameReader {
 public:
  class [[gnu::visibility("hidden")]] Source;
  using Deferred = std::function<Frame()>;
  /// Whether to give a frame whose size is not that of the first. Any thread may call it.
  using SizeRule = std::function<bool(const ImageFormat& first, const ImageFormat& other)>;

  /// Reads the first frame, and throws FileError if there is none. Without a rule, no other size
  /// is allowed.
  explicit FrameReader(const std::filesystem::path& path, SizeRule allows_size = {});
  FrameReader(FrameReader&&) noexcept;
  FrameReader& operator=(FrameReader&&) noexcept;
  ~FrameReader();

  /// Of the first frame. In a folder, later ones may have another type or other channels.
  const ImageFormat& format() const { return format_; }
  /// For showing progress: it is what a video's header claims, if anything, and may be wrong.
  std::optional<std::int64_t> count() const;
  /// A folder's images that are left out for having no number. Tell the user of them.
  std::vector<std::filesystem::path> strays() const;

  /// Nothing after the last frame.
  std::optional<Frame> next();
  /// `next`, with what need not be done in order left to the function that it returns, which any
  /// thread may call. So several threads can decode a folder. It is empty after the last frame.
  Deferred defer_next();

 private:
  std::unique_ptr<Source> source_;
  SizeRule allows_size_;
  std::optional<Frame> first_;
  ImageFormat format_;
};

}  // namespace haliflow
#pragma GCC visibility pop

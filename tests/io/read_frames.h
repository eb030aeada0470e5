#pragma once

#include <string>
#include <vector>

#include "haliflow/frames.h"
#include "tests/io/support.h"

namespace haliflow::io_test {

/// All that a FrameReader gives.
struct Frames {
  std::vector<Pixels> pixels;
  std::vector<std::string> names;
  /// The message of the FileError that ended the reading, if one did.
  std::string error;

  bool operator==(const Frames&) const = default;
};

inline Frames read_frames(const fs::path& path) {
  Frames frames;
  try {
    for (FrameReader reader(path); const std::optional<Frame> frame = reader.next();) {
      frames.pixels.push_back(pixels_of(frame->image));
      frames.names.push_back(frame->name);
    }
  } catch (const FileError& error) {
    frames.error = error.what();
    EXPECT_THAT(frames.error, HasSubstr(path.string()));
  }
  return frames;
}

}  // namespace haliflow::io_test

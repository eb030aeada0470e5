#pragma once

#include <cstdint>
#include <optional>

#include "haliflow/image.h"

namespace haliflow::io {

/// The images of one file, in order. Failures are Faults.
class ImageSequence {
 public:
  virtual ~ImageSequence() = default;

  /// Nothing after the last.
  virtual std::optional<Image> next() = 0;
  /// As far as the file tells it without being decoded.
  virtual std::optional<std::int64_t> count() const = 0;
};

}  // namespace haliflow::io

#pragma once

#include <array>
#include <utility>

#include "runtime/workspace.h"

namespace haliflow {

/// Two sets of planes, of which a kernel reads the current one and writes the spare.
class PingPong {
 public:
  PingPong() = default;
  PingPong(const runtime::Planes& current, const runtime::Planes& spare)
      : current_(current), spare_(spare) {}
  PingPong(runtime::Layout& layout, runtime::Size size, int count)
      : current_(layout.take_planes(size, count)), spare_(layout.take_planes(size, count)) {}

  const runtime::Planes& current() const { return current_; }
  /// Makes the spare current, at `size`. Returns the planes to read, then those to write.
  std::array<runtime::Planes, 2> turn(runtime::Size size) {
    std::swap(current_, spare_);
    current_ = current_.resized(size);
    return {spare_, current_};
  }
  std::array<runtime::Planes, 2> turn() { return turn(current_.size); }

 private:
  runtime::Planes current_;
  runtime::Planes spare_;
};

}  // namespace haliflow

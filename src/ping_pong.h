#pragma once

#include <array>
#include <utility>

#include "runtime/workspace.h"

namespace haliflow {

/// Two sets of planes, of which a kernel reads the current one and writes the spare.
template <typename T>
class PingPongOf {
 public:
  using Planes = runtime::PlanesOf<T>;

  PingPongOf() = default;
  PingPongOf(const Planes& current, const Planes& spare) : current_(current), spare_(spare) {}
  PingPongOf(runtime::Layout& layout, runtime::Size size, int count)
      : current_(layout.take_planes<T>(size, count)), spare_(layout.take_planes<T>(size, count)) {}

  const Planes& current() const { return current_; }
  /// Makes the spare current, at `size`. Returns the planes to read, then those to write.
  std::array<Planes, 2> turn(runtime::Size size) {
    std::swap(current_, spare_);
    current_ = current_.resized(size);
    return {spare_, current_};
  }
  std::array<Planes, 2> turn() { return turn(current_.size); }

 private:
  Planes current_;
  Planes spare_;
};

using PingPong = PingPongOf<float>;

}  // namespace haliflow

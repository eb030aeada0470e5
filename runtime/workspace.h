#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "runtime/backend.h"
#include "runtime/planes.h"
#include "runtime/queue.h"

namespace haliflow::runtime {

/// Hands out consecutive parts of a workspace. Without memory behind it, it only measures.
class Layout {
 public:
  explicit Layout(void* memory = nullptr) : memory_(static_cast<std::byte*>(memory)) {}

  template <typename T>
  T* take(std::size_t count) {
    const std::size_t offset = used_;
    used_ += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    return memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + offset);
  }

  template <typename T = float>
  PlanesOf<T> take_planes(Size size, int count) {
    PlanesOf<T> planes{nullptr, size, count};
    planes.data = take<T>(planes.bytes() / sizeof(T));
    return planes;
  }

  /// Gives both functions the same memory to take from, for data that is never needed at once.
  template <typename First, typename Second>
  void overlay(const First& first, const Second& second) {
    Layout other = *this;
    first(*this);
    second(other);
    used_ = std::max(used_, other.used_);
  }

  std::size_t bytes() const { return used_ + kMargin; }

 private:
  static constexpr std::size_t kAlignment = 256;
  static constexpr std::size_t kMargin = kRowOverread * sizeof(float);

  std::byte* memory_;
  std::size_t used_ = kMargin;
};

/// One allocation that grows to the largest layout it has seen.
class Workspace {
 public:
  Workspace(Backend& backend, Queue& queue) : backend_(backend), queue_(queue) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { queue_.release_memory_users(); }

  /// Calls `lay_out` to measure, and again with memory. Valid inside `Queue::run`.
  void arrange(const std::function<void(Layout&)>& lay_out);
  std::size_t bytes() const { return bytes_; }

 private:
  Backend& backend_;
  Queue& queue_;
  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace haliflow::runtime

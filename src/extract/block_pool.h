#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace haliflow::extract {

/// Lends memory that is slow to allocate and to free. Sizes are rounded up to a power of two, so
/// that clips of many sizes share few blocks. Any thread may use it.
class BlockPool {
 public:
  using Block = std::shared_ptr<void>;

  explicit BlockPool(std::function<Block(std::size_t)> allocate) : allocate_(std::move(allocate)) {}

  /// The block comes back when its last copy goes, which must be before the pool does.
  Block borrow(std::size_t bytes);

 private:
  std::function<Block(std::size_t)> allocate_;
  std::mutex mutex_;
  std::map<std::size_t, std::vector<Block>> idle_;
};

}  // namespace haliflow::extract

#include "src/extract/block_pool.h"

#include <bit>

namespace haliflow::extract {

BlockPool::Block BlockPool::borrow(std::size_t bytes) {
  const std::size_t size = std::bit_ceil(bytes);
  Block block;
  {
    const std::lock_guard lock(mutex_);
    if (std::vector<Block>& idle = idle_[size]; !idle.empty()) {
      block = std::move(idle.back());
      idle.pop_back();
    }
  }
  if (!block) {
    block = allocate_(size);
  }
  return {block.get(), [this, size, block](void* /*memory*/) {
            const std::lock_guard lock(mutex_);
            idle_[size].push_back(block);
          }};
}

}  // namespace haliflow::extract

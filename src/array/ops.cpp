#include "haliflow/array_ops.h"
#include "src/array/launcher.h"

namespace haliflow {

ArrayOps::ArrayOps(const Device& device, const Stream& stream)
    : launcher_(std::make_unique<array::Launcher>(device, stream)) {}
ArrayOps::ArrayOps(ArrayOps&&) noexcept = default;
ArrayOps& ArrayOps::operator=(ArrayOps&&) noexcept = default;
ArrayOps::~ArrayOps() = default;

const Device& ArrayOps::device() const {
  return launcher_->device();
}

void ArrayOps::synchronize() const {
  launcher_->stream().synchronize(device());
}

std::size_t ArrayOps::workspace_bytes() const {
  return launcher_->scratch_bytes();
}

}  // namespace haliflow

#include "runtime/workspace.h"

namespace haliflow::runtime {

void Workspace::arrange(const std::function<void(Layout&)>& lay_out) {
  Layout measured;
  lay_out(measured);
  if (measured.bytes() > bytes_) {
    queue_.release_memory_users();
    // The old memory goes first, so that both need not fit.
    memory_.reset();
    bytes_ = 0;
    memory_ = backend_.allocate(measured.bytes());
    // Kernels read padding and discard it, which memory checkers cannot tell from a fault.
    queue_.zero(memory_.get(), measured.bytes());
    bytes_ = measured.bytes();
  }
  Layout placed(memory_.get());
  lay_out(placed);
}

}  // namespace haliflow::runtime

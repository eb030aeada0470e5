#include "tests/support/allocations.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local int allocations = 0;

}  // namespace

// These replace the standard ones for the whole program.
void* operator new(std::size_t bytes) {
  ++allocations;
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

int haliflow::test::allocations_so_far() {
  return allocations;
}

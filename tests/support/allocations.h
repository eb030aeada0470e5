#pragma once

namespace haliflow::test {

/// How often this thread has called operator new.
int allocations_so_far();

}  // namespace haliflow::test

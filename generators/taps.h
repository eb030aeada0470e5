#pragma once

namespace haliflow {

/// A table of a filter's weights has this many zeros before and after them, so that kernels can
/// read it in whole groups.
inline constexpr int kTapPadding = 8;

}  // namespace haliflow

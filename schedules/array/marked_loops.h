// For passes that rewrite the loops which a schedule has marked by their names.
#pragma once

#include "schedules/schedule.h"

namespace haliflow::array {

/// Rewrites the body of the innermost loop within each that has `mark` in its name: Halide renames
/// the loops over GPU threads. Indices and conditions are written out first, so that they can be
/// compared and moved.
Halide::Internal::Stmt rewrite_marked(const Halide::Internal::Stmt& pipeline, const char* mark,
                                      const Pass& rewrite);

/// Rewrites what the guards around `body` protect.
Halide::Internal::Stmt within_guards(const Halide::Internal::Stmt& body, const Pass& rewrite);

}  // namespace haliflow::array

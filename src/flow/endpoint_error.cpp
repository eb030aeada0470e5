#include <cmath>
#include <string>

#include "haliflow/error.h"
#include "haliflow/flow_report.h"
#include "src/io/flow_field.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow {

EndpointError endpoint_error(const ImageView& flow, const ImageView& truth) {
  const io::FlowField found(flow, "flow");
  const io::FlowField expected(truth, "truth");
  require(truth.format() == flow.format(), "truth", to_string(truth.format()),
          "must be " + to_string(flow.format()) + ", as flow is");
  double sum = 0;
  std::int64_t pixels = 0;
  for (int y = 0; y < found.height(); ++y) {
    for (int x = 0; x < found.width(); ++x) {
      if (const io::FlowVector target = expected.at(x, y); target.known()) {
        // Unknown flow spoils the mean: leaving it out would flatter a broken result.
        const io::FlowVector vector = found.at(x, y);
        sum += vector.known() ? std::hypot(double{vector.u} - target.u, double{vector.v} - target.v)
                              : io::kNaN;
        ++pixels;
      }
    }
  }
  if (pixels == 0) {
    throw InvalidArgument("truth has no known vector, but must have at least one");
  }
  return {sum / static_cast<double>(pixels), pixels};
}

}  // namespace haliflow

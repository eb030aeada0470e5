#include "src/io/flow_field.h"

#include <span>
#include <vector>

#include "haliflow/flow.h"
#include "src/io/pixels.h"
#include "src/io/staged_file.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::io {

FlowField::FlowField(const ImageView& flow, std::string_view name) : view_(flow) {
  require(flow.format() == flow_format(flow.width(), flow.height()), name, to_string(flow.format()),
          "must be f32 uv");
  check_view(flow, name);
  if (!flow.location().is_host()) {
    view_ = downloaded_.emplace(flow, Location::host());
  }
}

Image with_unknown_as_nan(const Image& flow) {
  const std::span<float> samples = samples_of<float>(flow);
  for (std::size_t i = 0; i < samples.size(); i += 2) {
    if (!FlowVector{samples[i], samples[i + 1]}.known()) {
      samples[i] = samples[i + 1] = kNaN;
    }
  }
  return flow;
}

void write_vectors(StagedFile& file, const FlowField& flow, float unknown) {
  std::vector<FlowVector> row(flow.width());
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      const FlowVector vector = flow.at(x, y);
      row[x] = vector.known() ? vector : FlowVector{unknown, unknown};
    }
    file.write(row.data(), row.size() * sizeof(FlowVector));
  }
}

}  // namespace haliflow::io

#include "schedules/estimates.h"

#include "schedules/ir.h"

namespace haliflow {
namespace {

constexpr int kWidth = 1920;
constexpr int kHeight = 1080;

int extent_of(int dimension) {
  return dimension == 0 ? kWidth : dimension == 1 ? kHeight : 2;
}

void estimate(Halide::Parameter input) {
  if (!input.is_buffer()) {
    const bool is_width = input.name().ends_with("width");
    const bool is_height = input.name().ends_with("height");
    input.set_estimate(ir::make_const(input.type(), is_width ? kWidth : is_height ? kHeight : 1));
    return;
  }
  for (int dimension = 0; dimension < input.dimensions(); ++dimension) {
    input.set_min_constraint_estimate(dimension, 0);
    input.set_extent_constraint_estimate(dimension, extent_of(dimension));
  }
}

}  // namespace

void estimate_sizes(const Halide::Pipeline& pipeline) {
  std::vector<ir::Function> outputs;
  for (Halide::Func output : pipeline.outputs()) {
    for (int dimension = 0; dimension < output.dimensions(); ++dimension) {
      output.set_estimate(output.args()[dimension], 0, extent_of(dimension));
    }
    outputs.push_back(output.function());
  }
  for (const ir::InferredArgument& input : ir::infer_arguments({}, outputs)) {
    if (input.param.defined()) {
      estimate(input.param);
    }
  }
}

}  // namespace haliflow

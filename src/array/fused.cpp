// Runs the user's own expressions.

#include <algorithm>

#include "src/array/fold.h"
#include "src/overlap.h"
#include "src/rules.h"

namespace haliflow {
namespace {

/// A fused expression has the tuning of the built-in operations of its kind.
template <typename Function>
runtime::Kernel<Function> kernel_like(array::Operation built_in, const Fused& expression) {
  runtime::Kernel<Function> kernel =
      array::kernel_of<Function>(built_in, expression.type, expression.type);
  kernel.cpu.run = reinterpret_cast<Function*>(expression.cpu);
  kernel.cuda.run = reinterpret_cast<Function*>(expression.cuda);
  return kernel;
}

}  // namespace

void ArrayOps::apply(const Fused& expression, const ImageView& a, const ImageView& b,
                     const MutableImageView& out, std::initializer_list<double> parameters) {
  const int channels = channel_count(a.channels());
  launcher_->check(a, "the first image", a.format(), expression.type, channels);
  launcher_->check_like(b, "the second image", a);
  require(parameters.size() <= array::kParameters, "the number of parameters", parameters.size(),
          "must be at most 8");
  array::Parameters all = {};
  std::ranges::copy(parameters, all.begin());

  if (expression.is_summed) {
    array::check_numbers(*launcher_, out, channels);
    const auto kernel = kernel_like<array::FoldFunction>(array::Operation::sum, expression);
    launcher_->run(
        [&] { array::fold_whole(*launcher_, {kernel, a, b, false, channels, all}, out); });
    return;
  }
  launcher_->check_output(out, a.format(), expression.result, channels);
  check_overlap(out, a);
  check_overlap(out, b);
  launcher_->run([&] {
    launcher_->map(kernel_like<array::MapFunction>(array::Operation::add, expression),
                   std::array{a, b}, out, {all});
  });
}

Totals ArrayOps::sum(const Fused& expression, const ImageView& a, const ImageView& b,
                     std::initializer_list<double> parameters) {
  require(expression.is_summed, "the expression", "one that gives an image",
          "must have RESULT sum");
  const auto sums = array::numbers_from(
      *launcher_, channel_count(a.channels()),
      [&](const MutableImageView& out) { apply(expression, a, b, out, parameters); });
  return {sums[0], sums[1], sums[2], sums[3]};
}

}  // namespace haliflow

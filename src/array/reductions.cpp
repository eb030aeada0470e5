// From an image to a few numbers, or to a line.

#include "src/array/fold.h"
#include "src/array/rows.h"
#include "src/rules.h"

namespace haliflow {
namespace {

using array::Launcher;
using array::Operation;

struct Measure {
  Operation operation;
  bool pools_channels = false;
  bool takes_root = false;
};

Measure norm_of(Norm kind, Operation absolute, Operation squared, Operation largest) {
  return kind == Norm::infinity ? Measure{largest, true}
         : kind == Norm::l2     ? Measure{squared, true, true}
                                : Measure{absolute, true};
}

const auto& fold_kernel(Operation operation, SampleType type) {
  return array::kernel_of<array::FoldFunction>(operation, type, type);
}

/// Pixels outside the mask count as 0, which changes none of these.
void measure(Launcher& launcher, const Measure& what, const ImageView& a, const ImageView& b,
             const MutableImageView& out, const Mask& mask) {
  launcher.check(a, "the image");
  if (&b != &a) {
    launcher.check_like(b, "the second image", a);
  }
  launcher.check_mask(mask, a);
  const int channels = what.pools_channels ? 1 : channel_count(a.channels());
  array::check_numbers(launcher, out, channels);
  launcher.run([&] {
    const auto masked = [&](const ImageView& image) {
      if (!mask) {
        return image;
      }
      const MutableImageView kept = launcher.temporary(image.format(), image.type());
      launcher.choose(*mask, image, nullptr, kept);
      return ImageView(kept);
    };
    const ImageView first = masked(a);
    array::fold_whole(launcher,
                      {fold_kernel(what.operation, a.type()),
                       first,
                       &b == &a ? first : masked(b),
                       false,
                       channels,
                       {},
                       what.takes_root},
                      out);
  });
}

Totals totals(Launcher& launcher, Operation operation, const ImageView& image, const Mask& mask) {
  const auto sums = array::numbers_from(launcher, channel_count(image.channels()),
                                        [&](const MutableImageView& out) {
                                          measure(launcher, {operation}, image, image, out, mask);
                                        });
  return {sums[0], sums[1], sums[2], sums[3]};
}

/// `line` has doubles: sums, or extremes times `sign`.
void finish_line(Launcher& launcher, const ImageView& line, double sign, Reduction reduction,
                 int terms, const MutableImageView& out) {
  if (reduction == Reduction::mean) {
    launcher.write(out, SampleType::f64, {}, [&](const MutableImageView& means) {
      launcher.map(Operation::divide, {line}, means, {{static_cast<double>(terms)}});
    });
  } else {
    launcher.convert(line, out, sign);
  }
}

bool adds(Reduction reduction) {
  return reduction == Reduction::sum || reduction == Reduction::mean;
}

}  // namespace

void ArrayOps::enqueue_sum(const ImageView& image, const MutableImageView& out, const Mask& mask) {
  measure(*launcher_, {Operation::sum}, image, image, out, mask);
}

void ArrayOps::enqueue_absolute_sum(const ImageView& image, const MutableImageView& out,
                                    const Mask& mask) {
  measure(*launcher_, {Operation::absolute_sum}, image, image, out, mask);
}

void ArrayOps::enqueue_squared_sum(const ImageView& image, const MutableImageView& out,
                                   const Mask& mask) {
  measure(*launcher_, {Operation::squared_sum}, image, image, out, mask);
}

void ArrayOps::enqueue_norm(const ImageView& image, Norm kind, const MutableImageView& out,
                            const Mask& mask) {
  measure(*launcher_,
          norm_of(kind, Operation::absolute_sum, Operation::squared_sum, Operation::largest), image,
          image, out, mask);
}

void ArrayOps::enqueue_distance(const ImageView& a, const ImageView& b, Norm kind,
                                const MutableImageView& out, const Mask& mask) {
  measure(*launcher_,
          norm_of(kind, Operation::absolute_distance, Operation::squared_distance,
                  Operation::largest_distance),
          a, b, out, mask);
}

void ArrayOps::enqueue_count_non_zeros(const ImageView& image, const MutableImageView& out,
                                       const Mask& mask) {
  measure(*launcher_, {Operation::non_zeros, true}, image, image, out, mask);
}

void ArrayOps::enqueue_extremes(const ImageView& image, const MutableImageView& out,
                                const Mask& mask) {
  launcher_->check(image, "the image", image.format(), image.type(), 1);
  launcher_->check_mask(mask, image);
  array::check_numbers(*launcher_, out, array::kExtremeValues);
  launcher_->run([&] {
    array::fold_whole(
        *launcher_,
        {fold_kernel(mask ? Operation::masked_extremes : Operation::extremes, image.type()), image,
         mask.value_or(image), true},
        out);
  });
}

Totals ArrayOps::sum(const ImageView& image, const Mask& mask) {
  return totals(*launcher_, Operation::sum, image, mask);
}

Totals ArrayOps::absolute_sum(const ImageView& image, const Mask& mask) {
  return totals(*launcher_, Operation::absolute_sum, image, mask);
}

Totals ArrayOps::squared_sum(const ImageView& image, const Mask& mask) {
  return totals(*launcher_, Operation::squared_sum, image, mask);
}

double ArrayOps::norm(const ImageView& image, Norm kind, const Mask& mask) {
  return array::numbers_from(
      *launcher_, 1, [&](const MutableImageView& out) { enqueue_norm(image, kind, out, mask); })[0];
}

double ArrayOps::distance(const ImageView& a, const ImageView& b, Norm kind, const Mask& mask) {
  return array::numbers_from(*launcher_, 1, [&](const MutableImageView& out) {
    enqueue_distance(a, b, kind, out, mask);
  })[0];
}

std::int64_t ArrayOps::count_non_zeros(const ImageView& image, const Mask& mask) {
  return static_cast<std::int64_t>(array::numbers_from(
      *launcher_, 1,
      [&](const MutableImageView& out) { enqueue_count_non_zeros(image, out, mask); })[0]);
}

Extremes ArrayOps::extremes(const ImageView& image, const Mask& mask) {
  const auto found =
      array::numbers_from(*launcher_, array::kExtremeValues,
                          [&](const MutableImageView& out) { enqueue_extremes(image, out, mask); });
  const auto place = [&](int field) { return static_cast<int>(found[field]); };
  return {found[0], found[1], place(2), place(3), place(4), place(5)};
}

void ArrayOps::reduce_to_row(const ImageView& image, Reduction reduction,
                             const MutableImageView& out) {
  launcher_->check(image, "the image");
  launcher_->check_output(out, {image.width(), 1}, out.type(), channel_count(image.channels()));
  launcher_->run([&] {
    const MutableImageView line = launcher_->temporary(out.format(), SampleType::f64);
    const Operation operation =
        adds(reduction) ? Operation::column_sums : Operation::column_extremes;
    const double sign = reduction == Reduction::max ? -1 : 1;
    launcher_->queue().launch(
        array::kernel_of<array::FoldColumnsFunction>(operation, image.type(), image.type()), sign,
        array::as_rows(launcher_->in_rows(image)), array::as_rows(line));
    finish_line(*launcher_, line, sign, reduction, image.height(), out);
  });
}

void ArrayOps::reduce_to_column(const ImageView& image, Reduction reduction,
                                const MutableImageView& out) {
  launcher_->check(image, "the image");
  const int channels = channel_count(image.channels());
  launcher_->check_output(out, {1, image.height()}, out.type(), channels);
  launcher_->run([&] {
    const array::FoldCall call{
        fold_kernel(adds(reduction) ? Operation::sum : Operation::extremes, image.type()), image,
        image, !adds(reduction), channels};
    finish_line(*launcher_, array::fold_rows(*launcher_, call, reduction == Reduction::max), 1,
                reduction, image.width(), out);
  });
}

}  // namespace haliflow

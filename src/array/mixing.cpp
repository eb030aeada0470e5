// Spectra, accumulators, blends, and the channels of an image.

#include <algorithm>
#include <string>

#include "src/array/launcher.h"
#include "src/array/rows.h"
#include "src/overlap.h"
#include "src/rules.h"
#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow {
namespace {

using array::Launcher;
using array::Operation;

void check_pair(const Launcher& launcher, const ImageView& a, const ImageView& b,
                const MutableImageView& out, const Mask& mask = {}) {
  launcher.check(a, "the first image");
  launcher.check_like(b, "the second image", a);
  launcher.check_output(out, a, mask);
  check_overlap(out, b);
}

void add_to(Launcher& launcher, Operation operation, const ImageView& a, const ImageView& b,
            const MutableImageView& total, const Mask& mask, double alpha = 1, double kept = 1) {
  check_pair(launcher, a, b, total, mask);
  require(is_float(total.type()), "the total", to_string(total.type()), "must be f32 or f64");
  launcher.run([&] {
    const SampleType type =
        array::find_row(operation, a.type(), total.type()) != nullptr ? a.type() : total.type();
    const ImageView first = launcher.as_type(a, type);
    const ImageView second = &a == &b ? first : launcher.as_type(b, type);
    launcher.write(total, total.type(), mask, [&](const MutableImageView& result) {
      launcher.map(operation, {first, second, total}, result, {{alpha, kept}});
    });
  });
}

template <typename View>
void check_planes(const Launcher& launcher, std::span<const View> planes, const ImageView& image) {
  launcher.check(image, "the image");
  require(std::ssize(planes) == channel_count(image.channels()), "the number of planes",
          planes.size(), "must be the image's number of channels");
  for (const View& plane : planes) {
    launcher.check(plane, "a plane", image.format(), image.type(), 1);
    check_overlap(plane, image);
  }
}

template <std::size_t... Channel>
void split_rows(Launcher& launcher, const ImageView& image,
                std::span<const MutableImageView> planes,
                std::index_sequence<Channel...> /*channels*/) {
  using Function =
      array::SplitFunction<std::conditional_t<Channel == 0, array::Buffer, array::Buffer>...>;
  const SampleType bits = array::of_same_size(image.type());
  const bool joined = array::has_no_gaps(image) && (array::has_no_gaps(planes[Channel]) && ...);
  const bool is_plain = image.width() * (joined ? image.height() : 1) % 16 == 0 &&
                        array::is_aligned(image, joined) &&
                        (array::is_aligned(planes[Channel], joined) && ...);
  launcher.queue().launch(
      array::kernel_of<Function>(Operation::split, bits, bits, sizeof...(Channel)), is_plain,
      array::as_rows(image, joined), array::as_rows(planes[Channel], joined)...);
}

}  // namespace

void ArrayOps::multiply_spectra(const ImageView& a, const ImageView& b, const MutableImageView& out,
                                const SpectrumOptions& options) {
  check_pair(*launcher_, a, b, out);
  const int channels = channel_count(a.channels());
  if (!is_float(a.type()) || channels > 2 || out.type() != a.type()) {
    refuse("the spectrum", to_string(a.format()),
           "it and the output must both be f32 or f64, with 1 or 2 channels");
  }
  const array::MapArguments arguments{
      .parameters = {options.scale},
      .flags = (options.conjugates_second ? array::kConjugates : 0) |
               (options.by_rows ? array::kByRows : 0),
      .is_uniform = channels == 2,
      .is_pointwise = channels == 2,
      .channels = channels};
  launcher_->run([&] {
    // Each part of a product reads both parts.
    const bool is_in_place = out.data() == a.data() || out.data() == b.data();
    const MutableImageView result =
        is_in_place ? launcher_->temporary(out.format(), out.type()) : out;
    launcher_->map(channels == 2 ? Operation::spectra : Operation::packed_spectra, {a, b}, result,
                   arguments);
    if (is_in_place) {
      launcher_->convert(result, out);
    }
  });
}

void ArrayOps::accumulate(const ImageView& image, const MutableImageView& total, const Mask& mask) {
  add_to(*launcher_, Operation::accumulate, image, image, total, mask);
}

void ArrayOps::accumulate_square(const ImageView& image, const MutableImageView& total,
                                 const Mask& mask) {
  add_to(*launcher_, Operation::accumulate_product, image, image, total, mask);
}

void ArrayOps::accumulate_product(const ImageView& a, const ImageView& b,
                                  const MutableImageView& total, const Mask& mask) {
  add_to(*launcher_, Operation::accumulate_product, a, b, total, mask);
}

void ArrayOps::accumulate_weighted(const ImageView& image, double alpha,
                                   const MutableImageView& total, const Mask& mask) {
  const double weight = total.type() == SampleType::f32 ? static_cast<float>(alpha) : alpha;
  add_to(*launcher_, Operation::accumulate, image, image, total, mask, weight, 1 - weight);
}

void ArrayOps::blend(const ImageView& a, const ImageView& b, const ImageView& weight_a,
                     const ImageView& weight_b, const MutableImageView& out) {
  check_pair(*launcher_, a, b, out);
  require(array::find_row(Operation::blend, a.type(), a.type()) != nullptr, "the first image",
          to_string(a.type()), "must be u8 or f32");
  for (const ImageView* weights : {&weight_a, &weight_b}) {
    launcher_->check(*weights, "an image of weights", a.format(), SampleType::f32, 1);
    check_overlap(out, *weights);
  }
  const SampleType type = out.type() == a.type() ? a.type() : SampleType::f32;
  launcher_->run([&] {
    launcher_->write(out, type, {}, [&](const MutableImageView& result) {
      launcher_->map(Operation::blend,
                     {launcher_->as_type(a, type), launcher_->as_type(b, type), weight_a, weight_b},
                     result, {.channels = channel_count(a.channels())});
    });
  });
}

void ArrayOps::split(const ImageView& image, std::span<const MutableImageView> planes) {
  check_planes(*launcher_, planes, image);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    check_writable(planes[i], "a plane");
    for (const MutableImageView& earlier : planes.first(i)) {
      require(planes[i].data() != earlier.data(), "a plane", "given twice",
              "each must have its own memory");
      check_overlap(planes[i], earlier);
    }
  }
  launcher_->run([&] {
    if (planes.size() == 1 || !array::is_in_rows(image) ||
        !std::ranges::all_of(planes, array::is_in_rows)) {
      for (int channel = 0; channel < std::ssize(planes); ++channel) {
        launcher_->move(channel_of(image, channel), planes[channel]);
      }
    } else if (planes.size() == 2) {
      split_rows(*launcher_, image, planes, std::make_index_sequence<2>());
    } else if (planes.size() == 3) {
      split_rows(*launcher_, image, planes, std::make_index_sequence<3>());
    } else {
      split_rows(*launcher_, image, planes, std::make_index_sequence<4>());
    }
  });
}

void ArrayOps::merge(std::span<const ImageView> planes, const MutableImageView& out) {
  check_planes(*launcher_, planes, out);
  check_writable(out, "the output");
  launcher_->run([&] {
    planes.size() == 1 ? launcher_->move(planes[0], out) : launcher_->merge(planes, out);
  });
}

}  // namespace haliflow

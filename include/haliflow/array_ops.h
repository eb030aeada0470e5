#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "haliflow/device.h"
#include "haliflow/image.h"

namespace haliflow::array {
class Launcher;
}

#pragma GCC visibility push(default)
namespace haliflow {

/// One number for all channels, or one for each.
class Scalar {
 public:
  Scalar(double value) : values_{value, value, value, value} {}
  Scalar(double first, double second) : values_{first, second}, count_(2) {}
  Scalar(double first, double second, double third) : values_{first, second, third}, count_(3) {}
  Scalar(double first, double second, double third, double fourth)
      : values_{first, second, third, fourth}, count_(4) {}

  int count() const { return count_; }
  double operator[](int channel) const { return values_.at(channel); }

 private:
  std::array<double, 4> values_;
  int count_ = 1;
};

/// An image or a scalar.
class Operand {
 public:
  Operand(const ImageView& image) : value_(image) {}
  Operand(const MutableImageView& image) : value_(ImageView(image)) {}
  Operand(const Scalar& scalar) : value_(scalar) {}
  Operand(double value) : value_(Scalar(value)) {}

  /// Each is null if the operand is the other.
  const ImageView* image() const { return std::get_if<ImageView>(&value_); }
  const Scalar* scalar() const { return std::get_if<Scalar>(&value_); }

 private:
  std::variant<ImageView, Scalar> value_;
};

/// 8-bit grey. A pixel counts, or is written, where this is not 0.
using Mask = std::optional<ImageView>;

enum class Relation { equal, not_equal, less, less_or_equal, greater, greater_or_equal };
enum class Norm { l1, l2, infinity };
enum class Reduction { sum, mean, min, max };

/// For each channel; the rest are 0.
using Totals = std::array<double, 4>;

/// NaN is ignored, and of equal values the first in row order counts. If no pixel does, the values
/// are 0 and the places -1.
struct Extremes {
  double min = 0;
  double max = 0;
  int min_x = -1;
  int min_y = -1;
  int max_x = -1;
  int max_y = -1;
};

struct SpectrumOptions {
  bool conjugates_second = false;
  double scale = 1;
  /// For packed spectra: each row is a transform of its own, as with OpenCV's DFT_ROWS.
  bool by_rows = false;
};

/// An expression that the CMake function haliflow_add_fused has compiled.
struct Fused {
  void (*cpu)();
  void (*cuda)();
  SampleType type;
  SampleType result;
  bool is_summed;
};

/// Operations on whole images of any type, with 1 to 4 channels: see docs/arrays.md.
///
/// Images live on the object's device. A call that writes an image is queued on the object's
/// stream, and one that returns numbers waits for them. A call that throws has written nothing. An
/// object serves one thread at a time, and any number of them run at once.
class ArrayOps {
 public:
  /// A stream that is the caller's must outlive the object.
  explicit ArrayOps(const Device& device, const Stream& stream = {});
  ArrayOps(ArrayOps&&) noexcept;
  ArrayOps& operator=(ArrayOps&&) noexcept;
  ~ArrayOps();

  const Device& device() const;
  /// Waits for the stream.
  void synchronize() const;
  /// The scratch memory that the object holds on its device.
  std::size_t workspace_bytes() const;

  // The exact result, rounded to nearest even and saturated to the type of `out`. That may differ
  // from the images' type, and `out` may be one of them. Where either type is f32, and neither is
  // s32 or f64, the arithmetic is f32's.
  void add(const Operand& a, const Operand& b, const MutableImageView& out, const Mask& mask = {});
  void subtract(const Operand& a, const Operand& b, const MutableImageView& out,
                const Mask& mask = {});
  void multiply(const Operand& a, const Operand& b, const MutableImageView& out,
                const Mask& mask = {});
  void absdiff(const Operand& a, const Operand& b, const MutableImageView& out,
               const Mask& mask = {});
  /// Beside a NaN, both give the other operand.
  void min(const Operand& a, const Operand& b, const MutableImageView& out, const Mask& mask = {});
  void max(const Operand& a, const Operand& b, const MutableImageView& out, const Mask& mask = {});
  /// image * scale + offset: in f32 between f32 and itself or a narrower type, else in doubles.
  void convert(const ImageView& image, const MutableImageView& out, double scale = 1,
               double offset = 0, const Mask& mask = {});

  /// 8-bit, for each channel: 255 where the relation holds, otherwise 0.
  void compare(const Operand& a, Relation relation, const Operand& b, const MutableImageView& out);
  /// 8-bit grey: 255 where every channel is from `least` to `most`, otherwise 0.
  void in_range(const ImageView& image, const Operand& least, const Operand& most,
                const MutableImageView& out);

  Totals sum(const ImageView& image, const Mask& mask = {});
  Totals absolute_sum(const ImageView& image, const Mask& mask = {});
  Totals squared_sum(const ImageView& image, const Mask& mask = {});
  /// These three pool the channels.
  double norm(const ImageView& image, Norm kind, const Mask& mask = {});
  double distance(const ImageView& a, const ImageView& b, Norm kind, const Mask& mask = {});
  std::int64_t count_non_zeros(const ImageView& image, const Mask& mask = {});
  /// Of a single channel.
  Extremes extremes(const ImageView& image, const Mask& mask = {});

  // The same numbers, left on the device without a wait. `out` is one row of f64 grey, with a pixel
  // for each channel of a sum, for each field of Extremes, or for the one number.
  void enqueue_sum(const ImageView& image, const MutableImageView& out, const Mask& mask = {});
  void enqueue_absolute_sum(const ImageView& image, const MutableImageView& out,
                            const Mask& mask = {});
  void enqueue_squared_sum(const ImageView& image, const MutableImageView& out,
                           const Mask& mask = {});
  void enqueue_norm(const ImageView& image, Norm kind, const MutableImageView& out,
                    const Mask& mask = {});
  void enqueue_distance(const ImageView& a, const ImageView& b, Norm kind,
                        const MutableImageView& out, const Mask& mask = {});
  void enqueue_count_non_zeros(const ImageView& image, const MutableImageView& out,
                               const Mask& mask = {});
  void enqueue_extremes(const ImageView& image, const MutableImageView& out, const Mask& mask = {});

  /// Each column, or each row, to one pixel of any type. `min` and `max` ignore NaN.
  void reduce_to_row(const ImageView& image, Reduction reduction, const MutableImageView& out);
  void reduce_to_column(const ImageView& image, Reduction reduction, const MutableImageView& out);

  /// f32 or f64: complex with two channels, or in OpenCV's CCS packing with one.
  void multiply_spectra(const ImageView& a, const ImageView& b, const MutableImageView& out,
                        const SpectrumOptions& options = {});

  // `total` is f32 or f64, and the images are converted to its type.
  void accumulate(const ImageView& image, const MutableImageView& total, const Mask& mask = {});
  void accumulate_square(const ImageView& image, const MutableImageView& total,
                         const Mask& mask = {});
  void accumulate_product(const ImageView& a, const ImageView& b, const MutableImageView& total,
                          const Mask& mask = {});
  /// image * alpha + total * (1 - alpha).
  void accumulate_weighted(const ImageView& image, double alpha, const MutableImageView& total,
                           const Mask& mask = {});

  /// (a * weight_a + b * weight_b) / (weight_a + weight_b + 1e-5). The images are u8 or f32, and
  /// the weights f32 grey.
  void blend(const ImageView& a, const ImageView& b, const ImageView& weight_a,
             const ImageView& weight_b, const MutableImageView& out);

  /// OpenCV's kernel of size 1, 3, 5 or 7, times `scale`, plus `offset`. The image is mirrored
  /// about its edge pixels.
  void laplacian(const ImageView& image, const MutableImageView& out, int size = 1,
                 double scale = 1, double offset = 0);

  // The solvers' filters, which compute in f32 and repeat the edge. Sizes are odd.
  /// A `size` of 0 reaches to 4 sigma.
  void gaussian_blur(const ImageView& image, const MutableImageView& out, double sigma,
                     int size = 0);
  void box_filter(const ImageView& image, const MutableImageView& out, int size);
  /// To the size of `out`: bilinear, with pixel centres aligned.
  void resize(const ImageView& image, const MutableImageView& out);

  /// Between an image and a grey one for each of its channels.
  void split(const ImageView& image, std::span<const MutableImageView> planes);
  void merge(std::span<const ImageView> planes, const MutableImageView& out);

  /// Up to 8 parameters reach the expression. One of a single image takes it twice. `out` is the
  /// image of its results or, if it is summed, as for `enqueue_sum`.
  void apply(const Fused& expression, const ImageView& a, const ImageView& b,
             const MutableImageView& out, std::initializer_list<double> parameters = {});
  Totals sum(const Fused& expression, const ImageView& a, const ImageView& b,
             std::initializer_list<double> parameters = {});

 private:
  std::unique_ptr<array::Launcher> launcher_;
};

}  // namespace haliflow
#pragma GCC visibility pop

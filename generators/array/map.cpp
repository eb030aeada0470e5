#include "schedules/array/map.h"
#include "generators/array/array_kernel.h"
#include "generators/array/formats.h"

namespace haliflow::array {

/// An image from up to four others. Every map has these arguments, and ignores those that it has no
/// use for. An element that reads only its own place may be written there.
class MapKernel : public ArrayKernel<MapKernel> {
 public:
  Input<double[kParameters]> parameters{
      "parameters"};  // NOLINT(modernize-avoid-c-arrays): Halide's syntax
  Input<int> flags{"flags"};
  Input<int> folded_channels{"folded_channels"};
  /// Whether all rows start at multiples of 16 bytes and have a multiple of 16 pixels, and no
  /// channel differs from another in its parameters or as a neighbour.
  Input<bool> is_plain{"is_plain"};

  void configure() {
    map_ = map_named(operation);
    for (const Type& type : map_.types(from(), to())) {
      images_.push_back(add_input<Buffer<>>("image_" + std::to_string(images_.size()), type, 2));
    }
    result_ = add_output<Buffer<>>("result", to(), 2);
  }

  void generate() {
    const Expr plain = fixed("takes_runs") != 0 ? Expr(is_plain) : Halide::Internal::const_false();
    Operands operands;
    operands.result = to();
    operands.channels = channels;
    operands.parameters = {parameters.begin(), parameters.end()};
    operands.flags = flags;
    int widest = operands.result.bytes();
    for (const auto* image : images_) {
      operands.images.push_back(*image);
      are_rows({*image});
      widest = std::max(widest, image->type().bytes());
    }
    Mapping mapping{*result_, map_.joins_channels ? 1 : operands.channels, run_of(widest), plain};
    if (map_.has_shortcut) {
      mapping.shortcut = flags == 0;
    }
    operands.by_channel = [&](int first, Type type) {
      return select(plain, cast(type, parameters[first]), pattern(first, type, mapping));
    };
    operands.neighbour = [&](int right, int down) {
      return neighbour(right, down, plain, mapping);
    };

    (*result_)(x, y) = map_.value(operands);
    are_rows({*result_});
    apply_schedule(mapping);
  }

 private:
  /// A place on a line of `length`, mirrored about its first and last as often as it takes.
  Expr mirrored(const Expr& place, const Expr& length) const {
    Expr result = place;
    for (int i = 0; i < map_.reach; ++i) {
      result = length - 1 - Halide::cast<int>(abs(length - 1 - Halide::cast<int>(abs(result))));
    }
    return clamp(result, 0, length - 1);
  }

  Expr neighbour(int right, int down, const Expr& plain, Mapping& mapping) {
    const Halide::ImageParam image = *images_[0];
    const auto read = [&](const Expr& column, const Expr& row) {
      return image(unsafe_promise_clamped(column, 0, image.width() - 1), row);
    };
    if (!mapping.padded.defined()) {
      const Expr pixel = quotient(x, folded_channels);
      const Expr outside =
          x + (mirrored(pixel, quotient(image.width(), folded_channels)) - pixel) * folded_channels;
      mapping.padded = Func("padded");
      mapping.padded(x, y) = read(select(x >= 0 && x < image.width(), likely(x), outside),
                                  mirrored(y, image.height()));
      mapping.reach = map_.reach;
    }
    // Within a run that is loaded whole, no column is outside.
    const Expr is_in_run = x % mapping.run + right >= 0 && x % mapping.run + right < mapping.run;
    const Expr column = select(is_in_run, x + right, x + right < 0, -(x + right),
                               min(x + right, 2 * (image.width() - 1) - (x + right)));
    return select(plain, read(column, mirrored(y + down, image.height())),
                  mapping.padded(x + right * clamp(folded_channels, 1, kMostChannels), y + down));
  }

  /// A table of the parameters that any vector can be loaded from.
  Expr pattern(int first, Type type, Mapping& mapping) {
    const auto cycle = [&](int period) {
      std::vector<Expr> values;
      for (int i = 0; i < period; ++i) {
        values.push_back(cast(type, parameters[first + i]));
      }
      return mux(x % period, values);
    };
    Func table("pattern");
    table(x) = select(folded_channels == 3, cycle(3), cycle(kMostChannels));
    mapping.tables.push_back(table);
    return table(x / kWidestVector * kWidestVector % 12 + x % kWidestVector);
  }

  Map map_;
  std::vector<Input<Buffer<>>*> images_;
  Output<Buffer<>>* result_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::MapKernel, kernel)

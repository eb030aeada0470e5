// The operations that give an image.

#include "generators/array/formats.h"
#include "generators/array/laplacian.h"
#include "generators/array/operation.h"
#include "generators/array/spectra.h"

namespace haliflow::array {
namespace {

using Halide::cast;

Map binary(Expr (*function)(const Expr&, const Expr&)) {
  return {[function](const Operands& in) { return function(in[0], in[1]); }};
}

Expr is_between(const Expr& value, const Expr& least, const Expr& most) {
  return at_most(least, value) && at_most(value, most);
}

/// For integers the parameter is twice the offset, which is a whole number or a half.
Expr offset(const Operands& in) {
  const Type type = in.result;
  const Type wide = type.is_float() ? type : Halide::Int(2 * type.bits());
  const Expr factor = cast(wide, select(in.has(kNegates), -1, 1) * (type.is_float() ? 1 : 2));
  Expr total = exactly(cast(wide, in[0]) * factor + in.by_channel(0, wide));
  total = select(in.has(kTakesMagnitude), cast(wide, abs(total)), total);
  return type.is_float() ? total : saturate(type, (total + ((total >> 1) & 1)) >> 1);
}

Expr scale(const Operands& in) {
  const Type real = in.result.is_float() ? in.result : Halide::Float(64);
  return saturate(in.result, exactly(cast(real, in[0]) * in.by_channel(0, real)));
}

Expr compare(const Operands& in) {
  const auto accepts = [&](Order order) { return as_mask(in.has(order)); };
  return select(exactly(in[0] < in[1]), accepts(kLess), exactly(in[0] == in[1]), accepts(kEqual),
                accepts(kGreaterOrUnordered));
}

/// The flags are what the mask is inverted with.
Expr inside(const Operands& in) {
  const Type type = in[0].type();
  return as_mask(is_between(in[0], in.by_channel(0, type), in.by_channel(kMostChannels, type))) ^
         cast<uint8_t>(in.flags);
}

Expr in_range(const Operands& in) {
  Expr holds = Halide::Internal::const_true();
  for (int channel = 0; channel < in.channels; ++channel) {
    const Expr value = in.images[0](x * in.channels + channel, y);
    holds = holds && is_between(value, cast(value.type(), in.parameters[channel]),
                                cast(value.type(), in.parameters[kMostChannels + channel]));
  }
  return as_mask(holds);
}

/// Flags of 0 say that the scale is 1 and the offset 0.
Expr convert(const Operands& in) {
  const Type single = Halide::Float(32);
  const bool takes_floats = (in[0].type() == single && single.can_represent(in.result)) ||
                            (in.result == single && single.can_represent(in[0].type()));
  const auto real = [&](const Expr& value) {
    return cast(takes_floats ? single : Halide::Float(64), value);
  };
  const Expr scaled = exactly(real(in[0]) * real(in.parameters[0]) + real(in.parameters[1]));
  return select(in.flags == 0, saturate(in.result, in[0]), saturate(in.result, scaled));
}

/// The third image is the accumulator.
Map accumulation(const std::function<Expr(const Operands&)>& value) {
  return {value, [](Type from, Type to) { return std::vector{from, from, to, to}; }};
}

Expr accumulate(const Operands& in) {
  const auto real = [&](const Expr& value) { return cast(in.result, value); };
  return exactly(real(in[0]) * real(in.parameters[0]) + in[2] * real(in.parameters[1]));
}

Expr blend(const Operands& in) {
  const Expr first = in.images[2](x / in.channels, y);
  const Expr second = in.images[3](x / in.channels, y);
  return saturate(in.result, exactly((cast<float>(in[0]) * first + cast<float>(in[1]) * second) /
                                     (first + second + 1e-5F)));
}

Expr merge(const Operands& in) {
  std::vector<Expr> planes;
  planes.reserve(in.channels);
  for (int channel = 0; channel < in.channels; ++channel) {
    planes.push_back(in.images[channel](x / in.channels, y));
  }
  return mux(x % in.channels, planes);
}

Map laplacian_of(int size) {
  return {.value = [size](const Operands& in) { return laplacian(in, size); },
          .has_shortcut = true,
          .reach = std::max(1, size / 2)};
}

}  // namespace

Map map_named(const std::string& name) {
  const std::map<std::string, Map> maps = {
      {"add", binary(add)},
      {"subtract", binary(subtract)},
      {"multiply", binary(multiply)},
      {"absdiff", binary(absdiff)},
      {"min", binary(lesser)},
      {"max", binary(greater)},
      {"offset", {offset}},
      {"scale", {scale}},
      {"clamp", {[](const Operands& in) {
         const Expr bound = in.by_channel(0, in.result);
         return select(in.has(kRaises), greater(in[0], bound), lesser(in[0], bound));
       }}},
      {"compare", {compare}},
      {"inside", {inside}},
      {"between", {[](const Operands& in) { return as_mask(is_between(in[0], in[1], in[2])); }}},
      {"in_range", {.value = in_range, .joins_channels = true}},
      {"convert", {.value = convert, .has_shortcut = true}},
      {"divide", {[](const Operands& in) { return exactly(in[0] / in.parameters[0]); }}},
      {"accumulate", accumulation(accumulate)},
      {"accumulate_product", accumulation([](const Operands& in) {
         return exactly(in[2] + cast(in.result, in[0]) * cast(in.result, in[1]));
       })},
      {"blend",
       {blend, [](Type from,
                  Type) { return std::vector{from, from, Halide::Float(32), Halide::Float(32)}; }}},
      {"spectra", {complex_spectra}},
      {"packed_spectra", {packed_spectra}},
      {"laplacian_1", laplacian_of(1)},
      {"laplacian_3", laplacian_of(3)},
      {"laplacian_5", laplacian_of(5)},
      {"laplacian_7", laplacian_of(7)},
      {"choose",
       {[](const Operands& in) {
          return select(in[2] != 0, in[0], in.flags != 0, in[1], cast(in.result, 0));
        },
        [](Type from, Type) { return std::vector{from, from, Halide::UInt(8), from}; }}},
      {"merge", {merge}}};
  return maps.at(name);
}

}  // namespace haliflow::array

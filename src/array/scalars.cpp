#include "src/array/scalars.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include "src/rules.h"
#include "src/sample_types.h"

namespace haliflow::array {
namespace {

std::pair<double, double> limits_of(SampleType type) {
  return with_sample_type(type, []<typename T>(T) {
    return std::pair<double, double>(std::numeric_limits<T>::lowest(),
                                     std::numeric_limits<T>::max());
  });
}

bool holds(SampleType wide, SampleType narrow) {
  if (is_float(wide)) {
    return wide == narrow || byte_count(wide) > byte_count(narrow);
  }
  return limits_of(wide).first <= limits_of(narrow).first &&
         limits_of(wide).second >= limits_of(narrow).second;
}

/// Kernels cycle through four values, or through three for three channels.
double for_slot(const Scalar& scalar, int slot) {
  return scalar[slot % scalar.count()];
}

/// The nearest sample at or beyond `value`, going `towards` an infinity; NaN if there is none.
double first_sample(double value, bool is_excluded, double towards, SampleType type) {
  if (is_float(type)) {
    const bool is_wide = type == SampleType::f64;
    const double nearest = is_wide ? value : static_cast<float>(value);
    const double next =
        is_wide ? std::nextafter(value, towards)
                : std::nextafter(static_cast<float>(value), static_cast<float>(towards));
    return !is_excluded ? nearest : nearest == towards ? NAN : next;
  }
  const double sign = std::copysign(1.0, towards);
  const double whole =
      sign * (is_excluded ? std::floor(sign * value) + 1 : std::ceil(sign * value));
  const auto [least, most] = limits_of(type);
  return (sign > 0 ? whole <= most : whole >= least) ? std::clamp(whole, least, most) : NAN;
}

MapArguments with_uniformity(MapArguments arguments) {
  for (int slot = 0; slot < kParameters; ++slot) {
    const int first = slot / kMostChannels * kMostChannels;
    arguments.is_uniform =
        arguments.is_uniform && arguments.parameters[slot] == arguments.parameters[first];
  }
  return arguments;
}

}  // namespace

SampleType holding(SampleType a, SampleType b) {
  using enum SampleType;
  if (a == b) {
    return a;
  }
  constexpr std::array kByWidth = {u16, s16, s32, f32, f64};
  return *std::ranges::find_if(kByWidth,
                               [&](SampleType type) { return holds(type, a) && holds(type, b); });
}

void check_scalar(const Scalar& scalar, const ImageView& image) {
  const int channels = channel_count(image.channels());
  if (scalar.count() != 1 && scalar.count() != channels) {
    refuse("the scalar's count of values", scalar.count(),
           "must be 1, or " + std::to_string(channels) + " as the image has channels");
  }
}

MapArguments scalar_arguments(Operation operation, const Scalar& scalar, SampleType type, int flags,
                              double sign) {
  MapArguments arguments{.flags = flags};
  const auto [least, most] = limits_of(type);
  for (int slot = 0; slot < kMostChannels; ++slot) {
    double& value = arguments.parameters[slot] = sign * for_slot(scalar, slot);
    if (is_float(type)) {
      continue;
    }
    require(!std::isnan(value), "the scalar", value, "must be a number for an image of integers");
    if (operation == Operation::clamp) {
      value = std::rint(std::clamp(value, least, most));
    } else if (operation == Operation::offset) {
      // Only a half makes the rounding depend on the sample.
      value = std::clamp(value, 2 * (least - most), 2 * (most - least));
      value = 2 * value == std::rint(2 * value) ? 2 * value : 2 * std::rint(value);
    }
  }
  return with_uniformity(arguments);
}

MapArguments range_arguments(const Bound& least, const Bound& most, SampleType type) {
  MapArguments arguments;
  for (int slot = 0; slot < kMostChannels; ++slot) {
    const double low = first_sample(for_slot(least.value, slot), least.is_excluded, INFINITY, type);
    const double high = first_sample(for_slot(most.value, slot), most.is_excluded, -INFINITY, type);
    const bool is_empty = !(low <= high);
    arguments.parameters[slot] = is_empty ? 1 : low;
    arguments.parameters[kMostChannels + slot] = is_empty ? 0 : high;
  }
  return with_uniformity(arguments);
}

}  // namespace haliflow::array

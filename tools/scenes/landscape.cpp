#include "tools/scenes/landscape.h"

#include <array>
#include <functional>
#include <numbers>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "haliflow/flow.h"
#include "tools/scenes/painting.h"

namespace haliflow::scenes {
namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 360;

using Colour = std::array<double, 3>;
/// Nothing where a thing does not cover the point. Each takes a point counted from its own centre.
using Paint = std::optional<Colour>;

constexpr Colour kWhite = {250, 248, 240};
constexpr Colour kNavy = {28, 44, 96};
constexpr Colour kRed = {216, 60, 52};
constexpr Colour kYellow = {250, 204, 70};
constexpr Colour kBrown = {104, 70, 46};

Colour mixed(const Colour& from, const Colour& to, double share) {
  const auto channel = [&](int c) { return std::lerp(from[c], to[c], std::clamp(share, 0., 1.)); };
  return {channel(0), channel(1), channel(2)};
}

Colour lit(const Colour& colour, double light) {
  return {colour[0] * light, colour[1] * light, colour[2] * light};
}

/// Noise with features from `size` down to an eighth of that, mostly within -1 to 1.
double rough(Point at, double size, std::uint32_t seed) {
  double total = 0;
  for (int octave = 0; octave < 4; ++octave) {
    total += smooth_noise(at * ((1 << octave) / size), 4 * seed + octave) / (1 + octave);
  }
  return total;
}

bool is_odd(double band) {
  return static_cast<int>(std::floor(band)) % 2 != 0;
}

bool is_within(Point at, double half_width, double top, double bottom) {
  return std::abs(at.real()) < half_width && at.imag() >= top && at.imag() < bottom;
}

Paint sky(Point at) {
  const Colour clear = mixed({70, 130, 210}, {196, 220, 240}, 0.8 + at.imag() / 240);
  const double cloud = rough({at.real() / 2, at.imag()}, 36, 1);
  return lit(mixed(clear, kWhite, 0.1 + 0.7 * cloud), 1 + 0.015 * smooth_noise(at / 3.0, 0));
}

Paint mountains(Point at) {
  if (at.imag() < -80 || at.imag() < 34 * rough(at.real(), 110, 2)) {
    return {};
  }
  const double rock = rough(at, 20, 3);
  return lit(mixed({96, 116, 156}, kWhite, rock / 2 - at.imag() / 22), 1 + 0.1 * rock);
}

Paint hills(Point at) {
  if (at.imag() < 16 * std::sin(at.real() / 75 + 4)) {
    return {};
  }
  return mixed({44, 104, 76}, {104, 156, 88}, 0.5 + 0.45 * rough(at, 16, 4));
}

Paint meadow(Point at) {
  if (at.imag() < 20 * std::sin(at.real() / 130 + 0.2)) {
    return {};
  }
  const Colour grass = mixed({92, 150, 52}, {170, 200, 84}, 0.5 + 0.4 * rough(at, 24, 5));
  return mixed(grass, kYellow, 8 * smooth_noise(at / 2.5, 1) - 6);
}

Paint tower(Point at) {
  if (!is_within(at, 11 + at.imag() / 8, -10, 100)) {
    return {};
  }
  const bool is_opening = is_within(at, 5, 80, 100) || is_within(at, 3, 42, 52);
  return lit(is_opening || at.imag() < 8 ? kBrown : Colour{226, 206, 176},
             0.95 - at.real() / 130 + 0.08 * rough(at, 10, 6));
}

Paint sails(Point at) {
  constexpr double kQuarter = std::numbers::pi / 2;
  const double turn = kQuarter * std::round((std::arg(at) - 0.5) / kQuarter) + 0.5;
  const Point on_sail = at * std::polar(1.0, -turn);
  const double half_width = 2 + on_sail.real() / 5;
  if (on_sail.real() > 72 || std::abs(on_sail.imag()) > half_width) {
    return {};
  }
  const bool is_spar =
      std::abs(on_sail.imag()) < 1.5 || std::abs(on_sail.imag()) > half_width - 1.5;
  return lit(is_spar ? kBrown : mixed(kWhite, kRed, is_odd(on_sail.real() / 12) ? 0.8 : 0),
             0.95 + 0.06 * rough(at, 10, 7));
}

Paint balloon(Point at, double radius, const Colour& stripe, const Colour& other) {
  const Point unit = at / radius;
  const double y = unit.imag();
  if (is_within(unit, 0.15, 1.45, 1.68)) {
    return lit(kBrown, 1.2 + 0.3 * smooth_noise(at / 2.0, 2));
  }
  if (is_within(unit, 0.16, 1.3, 1.45) && std::abs(unit.real()) > 0.12) {
    return kNavy;
  }
  // A circle, and below it the cone that touches it.
  const double half_width = y < 0.65 ? std::sqrt(std::max(1 - y * y, 0.0)) : 1.316 - 0.855 * y;
  if (!is_within(unit, half_width, -1, 1.3)) {
    return {};
  }
  const double longitude = std::asin(unit.real() / half_width);
  return lit(is_odd(longitude * 3.5) != is_odd(y * 1.5 + 0.4) ? stripe : other,
             1 - 0.22 * std::norm(unit + Point(0.3, 0.2)) / 2 + 0.04 * rough(at, 12, 8));
}

bool is_lettered(Point at) {
  constexpr std::array<std::string_view, 5> kName = {
      "# #  #  #   # ### #    ##  #   #", "# # # # #   # #   #   #  # #   #",
      "### ### #   # ##  #   #  # # # #", "# # # # #   # #   #   #  # # # #",
      "# # # # ### # #   ###  ##   # # "};
  const Point dot = at / 3.2 + Point(16, 2.5);
  return is_within(dot - 16.0, 16, 0, 5) &&
         kName[static_cast<int>(dot.imag())][static_cast<int>(dot.real())] == '#';
}

Paint airship(Point at) {
  const double x = at.real();
  const double y = at.imag();
  const double wear = 0.04 * rough(at, 12, 9);
  if (std::norm(Point(x / 88, y / 30)) < 1) {
    const Colour hull = std::abs(x) > 62 && is_odd(x / 5) ? kRed : kWhite;
    return lit(is_lettered(at) ? kNavy : hull, 1 - std::pow((y + 10) / 70, 2) + wear);
  }
  if (is_within(at, 22, 0, 40)) {
    return is_within(at, 18, 32, 37) && is_odd(x / 3) ? kYellow : kNavy;
  }
  const bool is_fin = x > -96 && std::abs(y) < std::min(28.0, -34 - x / 1.4);
  return is_fin ? Paint(lit(kRed, 0.85 + 2 * wear)) : std::nullopt;
}

struct Thing {
  std::function<Paint(Point)> paint;
  Point centre;
  Motion motion;
  double disparity = 0;
  /// Disparity that it gains with each row, as the ground does.
  double slant = 0;
  /// Where its motion has taken it.
  Layer layer = {{}, {}};
};

/// From near to far.
std::vector<Thing> things_at(double time) {
  std::vector<Thing> things = {
      {[](Point at) { return balloon(at, 58, kRed, kYellow); }, {520, 130}, {-2.5, -7.5}, 42},
      {sails, {120, 212}, {-1.2, 0, 0.1}, 31},
      {tower, {120, 212}, {-1.2, 0}, 28},
      {meadow, {320, 316}, {-1.2, 0}, 29, 0.16},
      {airship, {270, 74}, {7, 0.9}, 23},
      {[](Point at) { return balloon(at, 32, kNavy, kWhite); }, {372, 186}, {-1.5, 6.3}, 34},
      {hills, {320, 266}, {-0.9, 0}, 14, 0.08},
      {mountains, {320, 216}, {-0.7, 0}, 8},
      {sky, {320, 180}, {-0.5, 0}, 2}};
  for (Thing& thing : things) {
    thing.layer = Layer(after(thing.motion, time), thing.centre);
  }
  return things;
}

/// The nearest thing at a point of the picture, and its colour there. The sky covers every point.
std::pair<const Thing*, Colour> seen_at(const std::vector<Thing>& all, Point at, Eye eye) {
  for (const Thing& thing : all) {
    const double disparity = thing.disparity + thing.slant * (at - thing.centre).imag();
    const Point from_left = eye == Eye::left ? at : at + disparity;
    if (const Paint colour = thing.paint(thing.layer.origin(from_left) - thing.centre)) {
      return {&thing, *colour};
    }
  }
  return {&all.back(), {}};
}

}  // namespace

Image landscape(double time, Eye eye) {
  constexpr int kSamples = 2;
  const std::vector<Thing> all = things_at(time);
  Image picture({kWidth * kSamples, kHeight * kSamples, SampleType::u8, Channels::rgb});
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const Point at((x + 0.5) / kSamples - 0.5, (y + 0.5) / kSamples - 0.5);
      std::ranges::transform(seen_at(all, at, eye).second, &picture.at<std::uint8_t>(x, y),
                             to_byte);
    }
  }
  return averaged(picture, kSamples);
}

Image landscape_flow() {
  const std::vector<Thing> all = things_at(0);
  Image flow(flow_format(kWidth, kHeight));
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const Point at(x, y);
      const Thing& thing = *seen_at(all, at, Eye::left).first;
      const Point vector = Layer(thing.motion, thing.centre).moved(at) - at;
      flow.at<float>(x, y, 0) = static_cast<float>(vector.real());
      flow.at<float>(x, y, 1) = static_cast<float>(vector.imag());
    }
  }
  return flow;
}

}  // namespace haliflow::scenes

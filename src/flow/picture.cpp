// The colour wheel of Baker et al., "A Database and Evaluation Methodology for Optical Flow".

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "haliflow/flow_report.h"
#include "src/io/flow_field.h"
#include "src/rules.h"

namespace haliflow {
namespace {

using Colour = std::array<int, 3>;

constexpr int kHues = 55;

/// Six arcs between the pure colours, with more hues where the eye tells more apart.
constexpr std::array<Colour, kHues> kWheel = [] {
  struct Arc {
    Colour start;
    int hues;
  };
  constexpr std::array<Arc, 6> kArcs = {{{{1, 0, 0}, 15},
                                         {{1, 1, 0}, 6},
                                         {{0, 1, 0}, 4},
                                         {{0, 1, 1}, 11},
                                         {{0, 0, 1}, 13},
                                         {{1, 0, 1}, 6}}};
  std::array<Colour, kHues> wheel{};
  int hue = 0;
  for (std::size_t arc = 0; arc < kArcs.size(); ++arc) {
    const Colour& start = kArcs[arc].start;
    const Colour& end = kArcs[(arc + 1) % kArcs.size()].start;
    for (int step = 0; step < kArcs[arc].hues; ++step, ++hue) {
      for (int c = 0; c < 3; ++c) {
        wheel[hue][c] = 255 * start[c] + (end[c] - start[c]) * (255 * step / kArcs[arc].hues);
      }
    }
  }
  return wheel;
}();

float length_of(io::FlowVector vector) {
  return static_cast<float>(std::sqrt(double{vector.u} * vector.u + double{vector.v} * vector.v));
}

float longest(const io::FlowField& flow) {
  float length = 0;
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      if (const io::FlowVector vector = flow.at(x, y); vector.known()) {
        length = std::max(length, length_of(vector));
      }
    }
  }
  return length;
}

Colour colour_of(io::FlowVector vector, float full_length) {
  constexpr float kDimmingBeyondFullLength = 0.75F;
  if (!vector.known()) {
    return {0, 0, 0};
  }
  // From 0 to 1, clockwise on the screen from the right.
  float turn = std::atan2(vector.v, vector.u) / (2 * std::numbers::pi_v<float>);
  turn += turn < 0 ? 1 : 0;
  const float position = turn * (kHues - 1);
  const int below = std::min(static_cast<int>(position), kHues - 2);
  const float saturation = full_length > 0 ? length_of(vector) / full_length : 0;
  Colour colour{};
  for (int c = 0; c < 3; ++c) {
    const float pure =
        kWheel[below][c] + (position - below) * (kWheel[below + 1][c] - kWheel[below][c]);
    colour[c] = static_cast<int>(saturation <= 1 ? 255 - saturation * (255 - pure)
                                                 : kDimmingBeyondFullLength * pure);
  }
  return colour;
}

}  // namespace

Image flow_picture(const ImageView& flow, float full_length) {
  require(std::isfinite(full_length) && full_length >= 0, "full_length", full_length,
          "must be finite and at least 0");
  const io::FlowField field(flow, "flow");
  if (full_length == 0) {
    full_length = longest(field);
  }
  Image picture({field.width(), field.height(), SampleType::u8, Channels::rgb});
  for (int y = 0; y < field.height(); ++y) {
    for (int x = 0; x < field.width(); ++x) {
      std::ranges::copy(colour_of(field.at(x, y), full_length), &picture.at<std::uint8_t>(x, y));
    }
  }
  return picture;
}

}  // namespace haliflow

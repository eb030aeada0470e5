#include <map>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "bench/opencv_peers.h"

namespace haliflow::bench {

std::optional<PeerCall> OpenCvCpu::array_call(const Case& timed, const std::vector<Arrays>& sets) {
  using Mats = std::vector<cv::Mat>;
  using Call = void (*)(const Mats&, Mats&);
  static const cv::Scalar three = cv::Scalar::all(3);
  static const std::map<std::string, Call> calls = {
      {"add", [](const Mats& in, Mats& out) { cv::add(in[0], in[1], out[0]); }},
      {"subtract", [](const Mats& in, Mats& out) { cv::subtract(in[0], in[1], out[0]); }},
      {"multiply", [](const Mats& in, Mats& out) { cv::multiply(in[0], in[1], out[0]); }},
      {"absdiff", [](const Mats& in, Mats& out) { cv::absdiff(in[0], in[1], out[0]); }},
      {"min", [](const Mats& in, Mats& out) { cv::min(in[0], in[1], out[0]); }},
      {"max", [](const Mats& in, Mats& out) { cv::max(in[0], in[1], out[0]); }},
      {"add_scalar", [](const Mats& in, Mats& out) { cv::add(in[0], three, out[0]); }},
      {"subtract_scalar", [](const Mats& in, Mats& out) { cv::subtract(in[0], three, out[0]); }},
      {"multiply_scalar", [](const Mats& in, Mats& out) { cv::multiply(in[0], three, out[0]); }},
      {"absdiff_scalar", [](const Mats& in, Mats& out) { cv::absdiff(in[0], three, out[0]); }},
      {"min_scalar", [](const Mats& in, Mats& out) { cv::min(in[0], 3.0, out[0]); }},
      {"max_scalar", [](const Mats& in, Mats& out) { cv::max(in[0], 3.0, out[0]); }},
      {"compare", [](const Mats& in, Mats& out) { cv::compare(in[0], in[1], out[0], cv::CMP_GT); }},
      {"compare_scalar",
       [](const Mats& in, Mats& out) { cv::compare(in[0], 50, out[0], cv::CMP_GT); }},
      {"in_range",
       [](const Mats& in, Mats& out) {
         cv::inRange(in[0], cv::Scalar::all(20), cv::Scalar::all(90), out[0]);
       }},
      {"convert",
       [](const Mats& in, Mats& out) { in[0].convertTo(out[0], out[0].depth(), 0.5, 1); }},
      {"sum", [](const Mats& in, Mats&) { cv::sum(in[0]); }},
      {"norm_l1", [](const Mats& in, Mats&) { cv::norm(in[0], cv::NORM_L1); }},
      {"norm_l2", [](const Mats& in, Mats&) { cv::norm(in[0], cv::NORM_L2); }},
      {"norm_infinity", [](const Mats& in, Mats&) { cv::norm(in[0], cv::NORM_INF); }},
      {"distance_l1", [](const Mats& in, Mats&) { cv::norm(in[0], in[1], cv::NORM_L1); }},
      {"distance_l2", [](const Mats& in, Mats&) { cv::norm(in[0], in[1], cv::NORM_L2); }},
      {"distance_infinity", [](const Mats& in, Mats&) { cv::norm(in[0], in[1], cv::NORM_INF); }},
      {"count_non_zeros", [](const Mats& in, Mats&) { cv::countNonZero(in[0]); }},
      {"min_max_loc",
       [](const Mats& in, Mats&) {
         std::array<double, 2> values = {};
         std::array<cv::Point, 2> places;
         cv::minMaxLoc(in[0], values.data(), &values[1], places.data(), &places[1]);
       }},
      {"blend_linear",
       [](const Mats& in, Mats& out) { cv::blendLinear(in[0], in[1], in[2], in[3], out[0]); }},
      {"accumulate_weighted",
       [](const Mats& in, Mats& out) { cv::accumulateWeighted(in[0], out[0], 0.25); }},
      {"accumulate", [](const Mats& in, Mats& out) { cv::accumulate(in[0], out[0]); }},
      {"accumulate_square", [](const Mats& in, Mats& out) { cv::accumulateSquare(in[0], out[0]); }},
      {"accumulate_product",
       [](const Mats& in, Mats& out) { cv::accumulateProduct(in[0], in[1], out[0]); }},
      {"reduce_to_row",
       [](const Mats& in, Mats& out) { cv::reduce(in[0], out[0], 0, cv::REDUCE_SUM, CV_32F); }},
      {"reduce_to_column",
       [](const Mats& in, Mats& out) { cv::reduce(in[0], out[0], 1, cv::REDUCE_SUM, CV_32F); }},
      {"laplacian3", [](const Mats& in, Mats& out) { cv::Laplacian(in[0], out[0], -1, 3); }},
      {"gaussian_blur",
       [](const Mats& in, Mats& out) {
         cv::GaussianBlur(in[0], out[0], {13, 13}, 2, 2, cv::BORDER_REPLICATE);
       }},
      {"box_filter",
       [](const Mats& in, Mats& out) {
         cv::blur(in[0], out[0], {13, 13}, {-1, -1}, cv::BORDER_REPLICATE);
       }},
      {"resize", [](const Mats& in, Mats& out) { cv::resize(in[0], out[0], out[0].size()); }},
      {"mul_spectrums",
       [](const Mats& in, Mats& out) { cv::mulSpectrums(in[0], in[1], out[0], 0); }},
      {"split", [](const Mats& in, Mats& out) { cv::split(in[0], out.data()); }},
      {"merge", [](const Mats& in, Mats& out) { cv::merge(in.data(), in.size(), out[0]); }}};
  const std::string& operation = timed.solver;
  if (!calls.contains(operation)) {
    return std::nullopt;
  }
  return PeerCall{operation, rotating(sets, as_mat, calls.at(operation))};
}

}  // namespace haliflow::bench

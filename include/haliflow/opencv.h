// Views of OpenCV's images, and the reverse, with no copy: see docs/opencv.md. haliflow.h leaves
// this header out, and the application links OpenCV itself.
#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <optional>
#include <string>

#include "haliflow/error.h"
#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {
namespace detail {

/// In the order of SampleType.
inline constexpr std::array kOpenCvDepths = {CV_8U, CV_16U, CV_32F, CV_8S, CV_16S, CV_32S, CV_64F};

inline Channels channels_in_opencv(int count, std::optional<Channels> stated) {
  constexpr std::array kUsual = {Channels::grey, Channels::uv, Channels::bgr, Channels::bgra};
  if (count > 4) {
    throw InvalidArgument("the matrix has " + std::to_string(count) +
                          " channels, but must have 1 to 4");
  }
  if (stated && channel_count(*stated) != count) {
    throw InvalidArgument("the channels are stated as " + std::string(to_string(*stated)) +
                          ", but the image has " + std::to_string(count));
  }
  return stated.value_or(kUsual.at(count - 1));
}

template <typename Matrix>
MutableImageView view_of_matrix(const Matrix& matrix, Location location,
                                std::optional<Channels> channels) {
  if (matrix.empty()) {
    throw InvalidArgument("the matrix is empty, but must be allocated, even as an output");
  }
  const auto depth = std::ranges::find(kOpenCvDepths, matrix.depth());
  if (depth == kOpenCvDepths.end()) {
    throw InvalidArgument("the matrix is " + cv::typeToString(matrix.type()) +
                          ", but its depth must be 8U, 8S, 16U, 16S, 32S, 32F or 64F");
  }
  const ImageFormat format{matrix.cols, matrix.rows,
                           static_cast<SampleType>(depth - kOpenCvDepths.begin()),
                           channels_in_opencv(matrix.channels(), channels)};
  const std::size_t pitch = matrix.step;
  return {matrix.data, format, Strides::interleaved(format, static_cast<std::ptrdiff_t>(pitch)),
          location};
}

template <typename Matrix>
Matrix matrix_of_view(const ImageView& view, std::optional<Channels> channels) {
  const int count = channel_count(view.channels());
  const Channels expected = channels_in_opencv(count, channels);
  if (view.channels() != expected) {
    throw InvalidArgument("the image is " + std::string(to_string(view.channels())) + ", not " +
                          std::string(to_string(expected)) +
                          ": state its channels to take them in that order");
  }
  const Strides& strides = view.strides();
  const Strides dense = Strides::interleaved(view.format());
  if (strides.pixel != dense.pixel || strides.row < dense.row ||
      (count > 1 && strides.channel != dense.channel)) {
    throw InvalidArgument("a matrix needs interleaved pixels, with no gaps, in ascending rows");
  }
  const int depth = kOpenCvDepths.at(static_cast<std::size_t>(view.type()));
  return {view.height(), view.width(), CV_MAKETYPE(depth, count), const_cast<void*>(view.data()),
          static_cast<std::size_t>(strides.row)};
}

}  // namespace detail

// No result owns its pixels. Unless `channels` is stated, a matrix of 1 to 4 channels is grey, uv,
// BGR or BGRA. All throw InvalidArgument for what the other side cannot describe.

inline MutableImageView view_of(const cv::Mat& matrix, std::optional<Channels> channels = {}) {
  if (matrix.dims > 2) {
    throw InvalidArgument("the matrix has " + std::to_string(matrix.dims) +
                          " dimensions, but must have 2");
  }
  return detail::view_of_matrix(matrix, Location::host(), channels);
}

/// A GpuMat does not know which GPU it is on.
inline MutableImageView view_of(const cv::cuda::GpuMat& matrix, Location gpu,
                                std::optional<Channels> channels = {}) {
  if (gpu.is_host()) {
    throw InvalidArgument("a GpuMat's location is given as cpu, but must be a GPU");
  }
  return detail::view_of_matrix(matrix, gpu, channels);
}

/// Do not write to the matrix of a view that is read-only.
inline cv::Mat mat_of(const ImageView& view, std::optional<Channels> channels = {}) {
  if (!view.location().is_host()) {
    throw InvalidArgument("the image is on " + view.location().name() +
                          ", but a Mat must be on the host");
  }
  return detail::matrix_of_view<cv::Mat>(view, channels);
}

inline cv::cuda::GpuMat gpu_mat_of(const ImageView& view, std::optional<Channels> channels = {}) {
  if (view.location().is_host()) {
    throw InvalidArgument("the image is on the host, but a GpuMat must be on a GPU");
  }
  return detail::matrix_of_view<cv::cuda::GpuMat>(view, channels);
}

/// The matrix would outlive the pixels of a temporary Image.
cv::Mat mat_of(const Image&&, std::optional<Channels> = {}) = delete;
cv::cuda::GpuMat gpu_mat_of(const Image&&, std::optional<Channels> = {}) = delete;

}  // namespace haliflow
#pragma GCC visibility pop

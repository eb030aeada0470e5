#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "haliflow/haliflow.h"
#include "haliflow/opencv.h"
#include "tools/scenes/scene.h"

namespace haliflow {
namespace {

auto is_refused_with(const std::string& words) {
  return testing::ThrowsMessage<InvalidArgument>(testing::HasSubstr(words));
}

template <typename Argument>
concept HasMat = requires { mat_of(std::declval<Argument>()); };
static_assert(HasMat<Image&> && HasMat<ImageView> && !HasMat<Image>);

TEST(OpenCvAdapter, MapsEveryTypeBothWays) {
  for (const auto& [depth, type] : {std::pair{CV_8U, SampleType::u8},
                                    {CV_8S, SampleType::s8},
                                    {CV_16U, SampleType::u16},
                                    {CV_16S, SampleType::s16},
                                    {CV_32S, SampleType::s32},
                                    {CV_32F, SampleType::f32},
                                    {CV_64F, SampleType::f64}}) {
    for (const Channels channels : {Channels::grey, Channels::uv, Channels::bgr, Channels::bgra}) {
      const cv::Mat matrix(3, 5, CV_MAKETYPE(depth, channel_count(channels)));
      const ImageView view = view_of(matrix);
      EXPECT_EQ(view.format(), (ImageFormat{5, 3, type, channels}));
      EXPECT_EQ(view.address(4, 2), matrix.ptr(2, 4));

      const cv::Mat again = mat_of(view);
      EXPECT_EQ(again.type(), matrix.type());
      EXPECT_EQ(again.size(), matrix.size());
      EXPECT_EQ(again.ptr(2, 4), matrix.ptr(2, 4));
    }
  }
}

TEST(OpenCvAdapter, WritesOnlyInsideARegion) {
  cv::Mat whole(9, 11, CV_16UC3, cv::Scalar(1, 2, 3));
  cv::Mat expected = whole.clone();
  const cv::Rect region(3, 2, 5, 4);
  expected(region) += cv::Scalar(10, 20, 30);

  const MutableImageView view = view_of(whole(region));
  ArrayOps(Device::cpu()).add(view, Scalar(10, 20, 30), view);
  EXPECT_EQ(cv::norm(whole, expected), 0);
}

TEST(OpenCvAdapter, TakesColourAsBgrUnlessTold) {
  const cv::Mat matrix(1, 1, CV_8UC3, cv::Scalar(10, 20, 30));
  EXPECT_EQ(view_of(matrix).channels(), Channels::bgr);
  const ImageView rgb = view_of(matrix, Channels::rgb);
  EXPECT_EQ(rgb.channels(), Channels::rgb);

  EXPECT_THAT([&] { mat_of(rgb); }, is_refused_with("rgb, not bgr"));
  EXPECT_EQ(mat_of(rgb, Channels::rgb).data, matrix.data);
  EXPECT_THAT([&] { view_of(matrix, Channels::rgba); }, is_refused_with("has 3"));
}

TEST(OpenCvAdapter, FindsFlowBetweenRegions) {
  const auto pair = scenes::render(scenes::typical_scene(320, 240));
  const cv::Rect region(7, 5, 320, 240);
  const auto in_larger_matrix = [&](const ImageView& image) {
    const cv::Mat source = mat_of(image, image.channels());
    cv::Mat part = cv::Mat(250, 333, source.type(), cv::Scalar::all(0))(region);
    source.copyTo(part);
    return part;
  };
  const cv::Mat first = in_larger_matrix(pair.first);
  const cv::Mat second = in_larger_matrix(pair.second);
  const cv::Mat flow = cv::Mat(250, 333, CV_32FC2)(region);

  TvL1 solver(Device::cpu());
  const Channels channels = pair.first.channels();
  solver.enqueue(view_of(first, channels), view_of(second, channels), view_of(flow));
  const Image expected = solver.compute(pair.first, pair.second);
  EXPECT_EQ(cv::norm(flow, mat_of(expected)), 0);
  EXPECT_LT(endpoint_error(view_of(flow), pair.truth).mean, 0.3);
}

// Neither library reads the memory behind a header, so the host's can stand in for a GPU's.
TEST(OpenCvAdapter, DescribesARegionOfAPitchedGpuMat) {
  std::vector<std::uint8_t> memory(8 * 512);
  const cv::cuda::GpuMat whole(8, 10, CV_32FC3, memory.data(), 512);
  const cv::cuda::GpuMat region = whole(cv::Rect(2, 1, 6, 5));

  const ImageView view = view_of(region, Location::cuda(1));
  EXPECT_EQ(view.format(), (ImageFormat{6, 5, SampleType::f32, Channels::bgr}));
  EXPECT_EQ(view.location(), Location::cuda(1));
  EXPECT_EQ(view.address(5, 4, 2), &memory[5 * 512 + 7 * 12 + 8]);

  const cv::cuda::GpuMat again = gpu_mat_of(view);
  EXPECT_EQ(again.type(), region.type());
  EXPECT_EQ(again.size(), region.size());
  EXPECT_EQ(again.ptr(4), region.ptr(4));

  EXPECT_THAT([&] { view_of(region, Location::host()); }, is_refused_with("must be a GPU"));
  EXPECT_THAT([&] { mat_of(view); }, is_refused_with("on cuda:1"));
}

TEST(OpenCvAdapter, RefusesMatricesThatAreNoImages) {
  EXPECT_THAT([] { view_of(cv::Mat()); }, is_refused_with("empty"));
  EXPECT_THAT([] { view_of(cv::Mat(2, 2, CV_16FC1)); }, is_refused_with("CV_16FC1"));
  EXPECT_THAT([] { view_of(cv::Mat(2, 2, CV_8UC(5))); }, is_refused_with("5 channels"));
  EXPECT_THAT([] { view_of(cv::Mat(std::vector{2, 2, 2}, CV_8UC1)); },
              is_refused_with("3 dimensions"));
}

TEST(OpenCvAdapter, RefusesViewsThatAreNoMatrices) {
  const Image image({4, 2, SampleType::u8, Channels::bgr});
  for (const Strides& strides :
       {Strides::planar(image.format()), Strides{-12, 3, 1}, Strides{12, 3, -1}}) {
    EXPECT_THAT([&] { mat_of(ImageView(image.data(), image.format(), strides)); },
                is_refused_with("interleaved"));
  }
  EXPECT_THAT([&] { gpu_mat_of(image); }, is_refused_with("on the host"));
}

}  // namespace
}  // namespace haliflow

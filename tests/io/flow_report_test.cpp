#include "haliflow/flow_report.h"

#include <cmath>

#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using ::testing::ElementsAre;
using ::testing::ThrowsMessage;

Image row_of(const std::vector<float>& vectors) {
  return image_of({flow_format(static_cast<int>(vectors.size()) / 2, 1), vectors});
}

std::vector<float> colours(const std::vector<float>& vectors, float full_length = 0) {
  return pixels_of(flow_picture(row_of(vectors), full_length)).samples;
}

TEST(FlowPicture, ShowsDirectionAsHue) {
  EXPECT_THAT(colours({3, 0}), ElementsAre(255, 0, 0));
  EXPECT_THAT(colours({3, -0.0F}), ElementsAre(255, 0, 0));
  EXPECT_THAT(colours({0, 3}), ElementsAre(255, 229, 0));   // hue 13.5, of 15 from red to yellow
  EXPECT_THAT(colours({-3, 0}), ElementsAre(0, 209, 255));  // hue 27, 2 of 11 from cyan to blue
  EXPECT_THAT(colours({0, -3}), ElementsAre(88, 0, 255));   // hue 40.5, 4.5 of 13 past blue
  EXPECT_THAT(colours({3, -1e-20F}), ElementsAre(255, 0, 43));
}

TEST(FlowPicture, ShowsLengthAsSaturation) {
  EXPECT_THAT(colours({0, 0, 2, 0, 4, 0}), ElementsAre(255, 255, 255, 255, 127, 127, 255, 0, 0));
  EXPECT_THAT(colours({1, 0, 5, 0}, 4), ElementsAre(255, 191, 191, 191, 0, 0));
  EXPECT_THAT(colours({0, 0}), ElementsAre(255, 255, 255));
}

TEST(FlowPicture, ShowsUnknownVectorsInBlack) {
  EXPECT_THAT(colours({kNaN, 0, 0, -kInfinity, 1e10, 1e10, 1, 0}),
              ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0));
}

TEST(FlowPicture, RefusesBadArguments) {
  EXPECT_THROW(flow_picture(Image({2, 2, f32, grey})), InvalidArgument);
  EXPECT_THROW(flow_picture(ImageView(nullptr, flow_format(2, 2))), InvalidArgument);
  for (const float full_length : {-1.0F, kNaN, kInfinity}) {
    EXPECT_THROW(colours({1, 1}, full_length), InvalidArgument);
  }
}

TEST(FlowReports, DoNotDependOnStrides) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; ++trial) {
    const Pixels flow = random_pixels(flow_format(3 + trial, 5), 20, trial);
    const auto strided = scattered(flow, random);
    EXPECT_EQ(pixels_of(flow_picture(strided.view())), pixels_of(flow_picture(image_of(flow))));
    EXPECT_EQ(endpoint_error(strided.view(), image_of(flow)).mean, 0);
  }
}

TEST(MeanEndpointError, CountsOnlyKnownTruth) {
  const EndpointError error =
      endpoint_error(row_of({4, 5, 0, 0, 9, 9, kNaN, 9}), row_of({1, 1, 0, -1, kNaN, 0, 0, 1e10}));
  EXPECT_EQ(error.mean, 3);
  EXPECT_EQ(error.pixels, 2);
}

TEST(MeanEndpointError, DoesNotHideUnknownFlow) {
  EXPECT_TRUE(std::isnan(endpoint_error(row_of({0, 0, 1e10, 0}), row_of({0, 0, 0, 0})).mean));
}

TEST(MeanEndpointError, RefusesWhatItCannotCompare) {
  const Image flow = row_of({0, 0});
  const auto against = [&](const Image& truth) { return [=] { endpoint_error(flow, truth); }; };
  EXPECT_THAT(against(row_of({0, 0, 0, 0})), ThrowsMessage<InvalidArgument>(HasSubstr("2x1")));
  EXPECT_THAT(against(Image({1, 1})), ThrowsMessage<InvalidArgument>(HasSubstr("truth is 1x1 u8")));
  EXPECT_THAT(against(row_of({kNaN, 0})), ThrowsMessage<InvalidArgument>(HasSubstr("no known")));
}

}  // namespace
}  // namespace haliflow::io_test

#include "tests/support/stage_fixture.h"

#include <bit>
#include <cmath>

#include "runtime/backend.h"
#include "tests/support/images.h"

namespace haliflow::test {

using reference::Plane;
using reference::Stack;
using runtime::PlanesOf;
using runtime::Size;

std::vector<Size> StageTest::sizes() {
  std::vector<Size> all = {{1, 1},   {2, 3},  {1, 37},  {41, 1},
                           {16, 16}, {17, 9}, {65, 33}, {661, 35}};
  for (int i = 0; i < 4; ++i) {
    all.push_back({uniform(random_, 1, 130), uniform(random_, 1, 100)});
  }
  return all;
}

Stack StageTest::random_planes(Size size, int count, double least, double most) {
  std::uniform_real_distribution value(static_cast<float>(least), static_cast<float>(most));
  Stack planes;
  for (int i = 0; i < count; ++i) {
    planes.push_back(Plane::of(size.width, size.height, [&](int, int) { return value(random_); }));
  }
  return planes;
}

Stack StageTest::random_flow(Size size, double longest) {
  Stack flow = random_planes(size, 2, -longest, longest);
  for (Plane& plane : flow) {
    plane = plane.map([&](int x, int y) { return std::round(plane(x, y) * 64) / 64; });
  }
  return flow;
}

void StageTest::transfer(const void* from, void* to, std::size_t bytes) {
  device().backend().enqueue_copy({from, bytes, to, bytes, bytes}, {});
  Stream().synchronize(device());
}

void* StageTest::allocate(std::size_t bytes) {
  const std::vector<float> junk(bytes / sizeof(float) + 2 * runtime::kRowOverread, NAN);
  memory_.push_back(device().backend().allocate(junk.size() * sizeof(float)));
  transfer(junk.data(), memory_.back().get(), junk.size() * sizeof(float));
  return static_cast<float*>(memory_.back().get()) + runtime::kRowOverread;
}

template <typename T>
PlanesOf<T> StageTest::blank(Size size, int count) {
  PlanesOf<T> planes{nullptr, size, count};
  planes.data = static_cast<T*>(allocate(planes.bytes()));
  return planes;
}

template <typename T>
PlanesOf<T> StageTest::upload(const Stack& planes) {
  const PlanesOf<T> result =
      blank<T>({planes[0].width(), planes[0].height()}, static_cast<int>(planes.size()));
  std::vector<T> values(result.bytes() / sizeof(T), std::bit_cast<T>(NAN));
  for (int i = 0; i < result.count; ++i) {
    for (int y = 0; y < result.size.height; ++y) {
      for (int x = 0; x < result.size.width; ++x) {
        values[i * result.plane_stride() + y * result.pitch() + x] =
            static_cast<T>(planes[i](x, y));
      }
    }
  }
  transfer(values.data(), result.data, result.bytes());
  return result;
}

template <typename T>
Stack StageTest::download(const PlanesOf<T>& planes) {
  std::vector<T> values(planes.bytes() / sizeof(T));
  transfer(planes.data, values.data(), planes.bytes());
  Stack result;
  for (int i = 0; i < planes.count; ++i) {
    result.push_back(Plane::of(planes.size.width, planes.size.height, [&](int x, int y) {
      return values[i * planes.plane_stride() + y * planes.pitch() + x];
    }));
  }
  return result;
}

void StageTest::arrange(const std::function<void(runtime::Layout&)>& lay_out) {
  runtime::Layout measured;
  lay_out(measured);
  runtime::Layout placed(allocate(measured.bytes()));
  lay_out(placed);
}

void StageTest::run(const std::function<void(runtime::Queue&)>& work) {
  const auto queue = device().backend().make_queue();
  const Stream stream;
  queue->run(stream, [&] { work(*queue); });
  stream.synchronize(device());
}

template <typename T>
testing::AssertionResult StageTest::matches(const PlanesOf<T>& actual, const Stack& expected,
                                            double tolerance, double outlier_share) {
  const Stack found = download(actual);
  const auto [width, height] = actual.size;
  double outliers_left = outlier_share * width * height * actual.count;
  for (int i = 0; i < actual.count; ++i) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const double error = std::abs(found[i](x, y) - expected.at(i)(x, y));
        if (std::isnan(error) || (error > tolerance && --outliers_left < 0)) {
          return testing::AssertionFailure()
                 << "plane " << i << " of " << width << "x" << height << " has " << found[i](x, y)
                 << " at (" << x << ", " << y << "), not " << expected[i](x, y);
        }
      }
    }
  }
  return testing::AssertionSuccess();
}

template PlanesOf<float> StageTest::blank(Size, int);
template PlanesOf<float> StageTest::upload(const Stack&);
template Stack StageTest::download(const PlanesOf<float>&);
template testing::AssertionResult StageTest::matches(const PlanesOf<float>&, const Stack&, double,
                                                     double);
template PlanesOf<int> StageTest::blank(Size, int);
template PlanesOf<int> StageTest::upload(const Stack&);
template Stack StageTest::download(const PlanesOf<int>&);
template testing::AssertionResult StageTest::matches(const PlanesOf<int>&, const Stack&, double,
                                                     double);

}  // namespace haliflow::test

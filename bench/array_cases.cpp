#include <algorithm>
#include <random>

#include "bench/array_calls.h"
#include "bench/cases.h"
#include "bench/opencv_peer.h"
#include "bench/timing.h"
#include "haliflow/haliflow.h"
#include "runtime/backend.h"

namespace haliflow::bench {
namespace {

// Calls rotate among sets of images, so that large ones do not come from a cache.
constexpr int kSets = 8;

struct Shape {
  std::string name;
  int width;
  int height;
  /// A crop that starts at the second column, in rows with gaps.
  bool is_unaligned = false;
};

std::string name_of(const ArrayKind& kind) {
  const int channels = channel_count(kind.channels);
  return std::string(to_string(kind.type)) + (channels > 1 ? "c" + std::to_string(channels) : "");
}

/// Owns the images of one call. Their values are from 0 to 100, and depend on `seed` alone.
class ArraySet {
 public:
  ArraySet(ArrayOps& ops, const ArrayCall& call, const Shape& shape, int seed) {
    for (const ArrayKind& kind : call.in) {
      arrays.in.push_back(make(ops, kind, shape, seed));
    }
    for (const ArrayKind& kind : call.out) {
      arrays.out.push_back(make(ops, kind, shape, seed));
    }
  }

  Arrays arrays;

 private:
  MutableImageView make(ArrayOps& ops, const ArrayKind& kind, const Shape& shape, int seed) {
    const int margin = shape.is_unaligned ? 1 : 0;
    const int width = kind.numbers > 0 ? kind.numbers : static_cast<int>(shape.width * kind.scale);
    const int height = kind.numbers > 0 ? 1 : static_cast<int>(shape.height * kind.scale);
    const Image& image = images_.emplace_back(
        ImageFormat{width + 3 * margin, height, kind.type, kind.channels}, ops.device().location());
    // Each row is the one above, moved by a pixel.
    const Image line({image.width() + height, 1, SampleType::u8, kind.channels});
    std::minstd_rand random(seed * 16 + images_.size());
    std::generate_n(static_cast<std::uint8_t*>(line.data()), line.strides().row,
                    [&] { return random() % 101; });
    const Image on_device(line, image.location());
    const ImageFormat bytes{image.width(), height, SampleType::u8, kind.channels};
    ops.convert(ImageView(on_device.data(), bytes,
                          Strides::interleaved(bytes, line.strides().pixel), image.location()),
                image);
    ops.synchronize();
    return image.crop(margin, 0, width, height);
  }

  std::vector<Image> images_;
};

/// The largest difference between the outputs of two calls, over their largest value.
double mismatch(const Arrays& found, const Arrays& expected) {
  ArrayOps ops(Device::cpu());
  double worst = 0;
  for (std::size_t i = 0; i < found.out.size(); ++i) {
    const Image wanted(expected.out[i], Location::host());
    worst = std::max(worst,
                     ops.distance(Image(found.out[i], Location::host()), wanted, Norm::infinity) /
                         std::max(1.0, ops.norm(wanted, Norm::infinity)));
  }
  return worst;
}

/// Against the CPU on one thread, which the tests hold to plain loops.
void check_output(const ArrayCall& call, const Shape& shape, const Arrays& found) {
  ArrayOps ops(Device::cpu(1));
  const ArraySet expected(ops, call, shape, 0);
  call.run(ops, expected.arrays);
  // The solvers' filters round differently on each device.
  const bool is_exact = call.operation != "gaussian_blur" && call.operation != "box_filter" &&
                        call.operation != "resize";
  if (mismatch(found, expected.arrays) > (is_exact ? 1e-12 : 0.02)) {
    throw Error("the result is wrong");
  }
}

double bytes_moved(const ArrayCall& call, const Arrays& arrays) {
  double bytes = 0;
  const auto add = [&](const ImageView& view, int times) {
    bytes += 1.0 * times * static_cast<double>(view.strides().pixel) * view.width() * view.height();
  };
  std::ranges::for_each(arrays.in, [&](const ImageView& view) { add(view, 1); });
  std::ranges::for_each(arrays.out,
                        [&](const ImageView& view) { add(view, call.accumulates ? 2 : 1); });
  return bytes;
}

template <typename Call>
double milliseconds_a_call(const Device& device, const Stream& stream, const Shape& shape,
                           const Call& call) {
  const int calls = device.location().is_host() && shape.height > 1000 ? kSets : 6 * kSets;
  return median_milliseconds(
             [&] {
               for (int i = 0; i < calls; ++i) {
                 call(i % kSets);
               }
               stream.synchronize(device);
             },
             [] {}, [] {}, 20) /
         calls;
}

/// Bytes read and written in a millisecond, by the device's own copy of 3840x2160 floats.
double copy_rate(const Device& device) {
  const Shape shape{"", 3840, 2160};
  const Stream stream(device);
  ArrayOps ops(device, stream);
  const ArrayCall call{"", {{SampleType::f32}}, {{SampleType::f32}}, {}};
  std::vector<ArraySet> sets;
  while (sets.size() < kSets) {
    sets.emplace_back(ops, call, shape, 0);
  }
  const std::size_t bytes = sizeof(float) * shape.width * shape.height;
  return bytes_moved(call, sets[0].arrays) /
         milliseconds_a_call(device, stream, shape, [&](int set) {
           const Arrays& arrays = sets[set].arrays;
           device.backend().enqueue_copy(
               {arrays.in[0].data(), bytes, arrays.out[0].data(), bytes, bytes}, stream);
         });
}

Measurement measure(const Setting& setting, const ArrayCall& call, const Shape& shape,
                    double& copy_bytes_a_millisecond) {
  const Device& device = setting.device;
  const Stream stream(device);
  ArrayOps ops(device, stream);
  std::vector<ArraySet> sets;
  while (sets.size() < kSets) {
    sets.emplace_back(ops, call, shape, static_cast<int>(sets.size()));
  }
  call.run(ops, sets[0].arrays);
  ops.synchronize();
  check_output(call, shape, sets[0].arrays);

  std::vector<std::function<void()>> peers;
  if constexpr (kHasOpenCv) {
    for (const ArraySet& set : sets) {
      peers.push_back(setting.runs_opencv ? opencv_call(call.operation, set.arrays) : nullptr);
    }
  }
  const bool has_peer = !peers.empty() && peers[0];
  // The two take turns, since a shared CPU's speed drifts.
  std::vector<Measurement> rounds(has_peer ? 5 : 1);
  for (Measurement& round : rounds) {
    round.milliseconds = milliseconds_a_call(device, stream, shape,
                                             [&](int set) { call.run(ops, sets[set].arrays); });
    if (has_peer) {
      round.opencv_milliseconds =
          milliseconds_a_call(device, stream, shape, [&](int set) { peers[set](); });
    }
  }
  std::ranges::sort(rounds, {}, [](const Measurement& round) {
    return round.opencv_milliseconds.value_or(0) / round.milliseconds;
  });
  Measurement measured = rounds[rounds.size() / 2];
  if (copy_bytes_a_millisecond == 0) {
    copy_bytes_a_millisecond = copy_rate(device);
  }
  measured.share_of_copy =
      bytes_moved(call, sets[0].arrays) / measured.milliseconds / copy_bytes_a_millisecond;
  return measured;
}

}  // namespace

void add_array_cases(std::vector<Case>& cases) {
  const auto copy_bytes_a_millisecond = std::make_shared<double>(0);
  const std::vector<Shape> shapes = {
      {"64x64", 64, 64}, {"vga", 640, 480}, {"4k", 3840, 2160}, {"unaligned", 3840, 2160, true}};
  for (const Shape& shape : shapes) {
    for (const ArrayCall& call : array_calls()) {
      const std::string name =
          call.operation + "_" + name_of(call.operation == "merge" ? call.out[0] : call.in[0]);
      cases.push_back({name + "/" + shape.name, [=](const Setting& setting) {
                         return measure(setting, call, shape, *copy_bytes_a_millisecond);
                       }});
    }
  }
}

}  // namespace haliflow::bench

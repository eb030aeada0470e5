#include <algorithm>
#include <random>

#include "bench/workload.h"

namespace haliflow::bench {
namespace {

/// The largest difference between the outputs of two calls, over their largest value.
double mismatch(const Arrays& found, const Arrays& expected) {
  ArrayOps ops(Device::cpu());
  double worst = 0;
  for (std::size_t i = 0; i < found.out.size(); ++i) {
    worst = std::max(worst, ops.distance(Image(found.out[i], Location::host()), expected.out[i],
                                         Norm::infinity) /
                                std::max(1.0, ops.norm(expected.out[i], Norm::infinity)));
  }
  return worst;
}

class ArrayWorkload final : public Workload {
 public:
  ArrayWorkload(const Case& timed, const Device& device, int calls)
      : Workload(timed, device, {}), call_(std::get<ArrayCall>(timed.work)), ops_(device, stream_) {
    for (int set = 0; set < std::min(calls, kArraySets); ++set) {
      Arrays& arrays = sets_.emplace_back();
      for (const ArrayKind& kind : call_.in) {
        arrays.in.push_back(make_random(kind));
      }
      for (const ArrayKind& kind : call_.out) {
        arrays.out.push_back(make_random(kind));
      }
    }
  }

  /// Against the CPU, which the tests hold to plain loops; a CPU's own result, against one thread.
  void verify() override {
    ArrayWorkload reference(case_, Device::cpu(device_.location().is_host() ? 1 : 0), 1);
    reference.start();
    if (mismatch(sets_[0], reference.sets_[0]) > call_.tolerance) {
      throw Error("the result is wrong");
    }
  }

  void enqueue(int /*call*/) override { call_.run(ops_, sets_[calls_made_++ % sets_.size()]); }

  std::size_t workspace_bytes() const override { return ops_.workspace_bytes(); }

  Arrays first_arrays() const override {
    Arrays arrays = sets_[0];
    if (call_.accumulates) {
      arrays.in.emplace_back(arrays.out[0]);
    }
    return arrays;
  }

  std::optional<PeerCall> counterpart(Peer& peer) const override {
    return peer.array_call(case_, sets_);
  }

 private:
  /// Its values depend only on how many images came before it.
  MutableImageView make_random(const ArrayKind& kind) {
    const auto scaled = [&](int side) { return std::max(1, static_cast<int>(side * kind.scale)); };
    const ImageFormat format{kind.width > 0 ? kind.width : scaled(case_.shape.width),
                             kind.height > 0 ? kind.height : scaled(case_.shape.height), kind.type,
                             kind.channels};
    const MutableImageView image = make(format, device_.location());
    // Each row is the one above, moved by a pixel.
    const Image line({format.width + format.height, 1, SampleType::u8, kind.channels});
    std::generate_n(static_cast<std::uint8_t*>(line.data()), line.strides().row,
                    [&] { return random_() % (kind.largest + 1); });
    const Image on_device(line, image.location());
    const ImageFormat bytes{format.width, format.height, SampleType::u8, kind.channels};
    ops_.convert(ImageView(on_device.data(), bytes,
                           Strides::interleaved(bytes, line.strides().pixel), image.location()),
                 image);
    wait();
    return image;
  }

  const ArrayCall& call_;
  Operators ops_;
  std::minstd_rand random_;
  std::vector<Arrays> sets_;
  std::size_t calls_made_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_array_workload(const Case& timed, const Device& device,
                                              const std::vector<Image>& /*images*/, int calls) {
  return std::make_unique<ArrayWorkload>(timed, device, calls);
}

}  // namespace haliflow::bench

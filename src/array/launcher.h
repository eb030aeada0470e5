#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "generators/array/formats.h"
#include "haliflow/array_ops.h"
#include "runtime/queue.h"
#include "src/array/table.h"
#include "src/filter.h"

namespace haliflow::array {

using Parameters = std::array<double, kParameters>;

struct MapArguments {
  Parameters parameters = {};
  int flags = 0;
  /// Whether channels have the same parameters, and no element reads a neighbour.
  bool is_uniform = true;
  /// Whether elements read only their own pixel, wherever that is.
  bool is_pointwise = true;
  /// The table's.
  int channels = 1;
};

/// Checks callers' views, and runs the array kernels on them.
class Launcher {
 public:
  Launcher(Device device, Stream stream);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  const Device& device() const { return device_; }
  const Stream& stream() const { return stream_; }
  runtime::Queue& queue() const { return *queue_; }
  std::size_t scratch_bytes() const;

  // These throw InvalidArgument, about the image called `name`.
  void check(const ImageView& view, std::string_view name) const;
  /// It must have the size of `like`, this type and this many channels.
  void check(const ImageView& view, std::string_view name, const ImageFormat& like, SampleType type,
             int channels) const;
  /// And it must not overlap itself.
  void check(const MutableImageView& out, std::string_view name, const ImageFormat& like,
             SampleType type, int channels) const;
  void check_like(const ImageView& view, std::string_view name, const ImageView& like) const;
  /// Likewise, but of any type. It may be the same as `like`.
  void check_output(const MutableImageView& out, const ImageView& like,
                    const Mask& mask = {}) const;
  void check_mask(const Mask& mask, const ImageView& like) const;

  /// Calls `work`. The calls below are valid only inside it, and so is their scratch memory.
  template <typename Work>
  void run(const Work& work) {
    scratch_taken_ = 0;
    queue_->run_on_sole_stream(stream_, std::cref(work));
  }

  void* scratch(std::size_t bytes);
  /// For the blocks of a fold to hand in their results. On a GPU it is zero between launches.
  void* slots(std::size_t bytes);
  MutableImageView temporary(ImageFormat format, SampleType type);
  /// The view, or a copy of it, with the samples of each row side by side.
  ImageView in_rows(const ImageView& view);
  ImageView as_type(const ImageView& view, SampleType type);
  /// With a sample for each of these channels.
  ImageView spread(const ImageView& mask, Channels channels);

  /// Any strides, between types of one size.
  void move(const ImageView& from, const MutableImageView& to);
  void convert(const ImageView& from, const MutableImageView& to, double scale = 1,
               double offset = 0);
  void merge(std::span<const ImageView> planes, const MutableImageView& out);
  void map(Operation operation, std::initializer_list<ImageView> images,
           const MutableImageView& out, const MapArguments& arguments = {});
  void map(const runtime::Kernel<MapFunction>& kernel, std::span<const ImageView> images,
           const MutableImageView& out, const MapArguments& arguments);
  /// `where` ? `chosen` : (`otherwise` or 0).
  void choose(const ImageView& where, const ImageView& chosen, const ImageView* otherwise,
              const MutableImageView& out);

  /// Gives `produce` an image of `type` to write, and brings that to `out` where `mask` allows.
  template <typename Produce>
  void write(const MutableImageView& out, SampleType type, const Mask& mask,
             const Produce& produce) {
    if (type == out.type() && !mask) {
      produce(out);
      return;
    }
    const MutableImageView result = temporary(out.format(), type);
    produce(result);
    const ImageView old = out;
    mask ? choose(*mask, as_type(result, out.type()), &old, out) : convert(result, out);
  }

  /// A row of six doubles on the device, for numbers on their way to the host. Valid anywhere.
  const Image& mailbox();

  /// On the device, where the last few stay. Valid anywhere. A `sigma` of 0 gives a box.
  const Filter& filter(int radius, double sigma);

 private:
  struct Block {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  /// Makes the block large enough. New memory is zero.
  void* reserve(Block& block, std::size_t bytes);

  Device device_;
  Location location_;
  Stream stream_;
  std::unique_ptr<runtime::Queue> queue_;
  /// Addresses that the driver has vouched for, so that a small call need not ask it again.
  mutable std::array<const void*, 251> reachable_ = {};
  Block slots_;
  std::vector<Block> scratch_;
  std::size_t scratch_taken_ = 0;
  /// With their sigmas, the most recently used first.
  std::list<std::pair<double, Filter>> filters_;
  std::optional<Image> mailbox_;
};

}  // namespace haliflow::array

#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>

#include "haliflow/error.h"
#include "haliflow/image.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"
#include "src/views.h"

namespace haliflow {

/// A caller's image where kernels can reach it: itself, or a stand-in on the device.
class Staged {
 public:
  /// `view` may be absent, for an optional argument.
  Staged(const std::optional<ImageView>& view) : view_(view) {}

  void lay_out(runtime::Layout& layout, Location device);
  ImageView on_device() const { return stand_in_ ? ImageView(*stand_in_) : *view_; }
  ImageView upload(const Stream& stream) const;
  /// `output` is the view that this was made from.
  void download(const MutableImageView& output, const Stream& stream) const;

 private:
  std::optional<ImageView> view_;
  std::optional<MutableImageView> stand_in_;
};

/// What every public object needs to run kernels on callers' images.
class DevicePort {
 public:
  explicit DevicePort(Device device);

  const Device& device() const { return device_; }
  runtime::Queue& queue() const { return *queue_; }
  runtime::Workspace make_workspace() const { return {device_.backend(), *queue_}; }
  std::size_t staging_bytes() const { return staging_.bytes(); }

  /// Throws InvalidArgument unless the image called `name` is well formed and within reach.
  void check(const ImageView& view, std::string_view name) const;
  /// Likewise, and it must have this format.
  void check(const ImageView& view, std::string_view name, const ImageFormat& format) const;
  /// And it must not overlap itself.
  void check_output(const MutableImageView& out, std::string_view name,
                    const ImageFormat& format) const;

  /// Likewise, and it must be grey or colour.
  void check_picture(const ImageView& view, std::string_view name) const;

  /// Calls `work` inside `Queue::run`, once the images have their stand-ins.
  template <typename Work>
  void run(const Stream& stream, std::initializer_list<Staged*> images, const Work& work) {
    const auto staged_work = [&] {
      stage(images);
      work();
    };
    // By reference, since a std::function would allocate for a closure this large.
    queue_->run(stream, std::cref(staged_work));
  }

  /// A new image, once what `enqueue` writes to it on the default stream is finished.
  template <typename Enqueue>
  Image compute(const ImageFormat& format, Location location, const Enqueue& enqueue) const {
    Image result(format, location);
    try {
      enqueue(result);
    } catch (const OutOfMemory&) {
      // What was queued before may still write the result.
      Stream().synchronize(device_);
      throw;
    }
    Stream().synchronize(device_);
    return result;
  }

 private:
  void stage(std::initializer_list<Staged*> images);

  Device device_;
  std::unique_ptr<runtime::Queue> queue_;
  runtime::Workspace staging_;
};

}  // namespace haliflow

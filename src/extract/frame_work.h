#pragma once

#include <optional>
#include <vector>

#include "src/extract/motion.h"
#include "src/extract/station.h"

namespace haliflow::extract {

/// A frame on the device, at the output's size.
struct DeviceFrame {
  ImageView view;
  BlockPool::Block memory;
  runtime::Fence ready;
};

/// What is saved of one flow, on the host.
struct FlowResult {
  /// For jpg, two planes of bytes. For png, RGB. For csv, nothing. Otherwise the flow.
  std::optional<ImageView> pixels = {};
  /// If the settings write them.
  Statistics statistics{};
  int pixel_count = 0;
};

/// The device's part in one frame of a clip. The host views that it returns last as long as it
/// does.
class FrameWork {
 public:
  FrameWork(Station& station, int worker, Image frame);
  FrameWork(FrameWork&&) = delete;
  /// Waits for the device, which may be using the borrowed memory.
  ~FrameWork();

  /// The frame as 8 bits, at the output's size. `white` is of a deeper frame.
  ImageView picture(double white);
  /// Queues the frame's upload and resizing.
  DeviceFrame upload();
  FlowResult solve(const DeviceFrame& from, const DeviceFrame& to);

 private:
  bool resizes() const { return resized_ != frame_.format(); }
  void enqueue(const std::function<void(Lane&)>& work);
  void wait();
  void* borrow(BlockPool& pool, std::size_t bytes);
  MutableImageView borrow_image(const ImageFormat& format);
  ImageView pin_frame();

  // Each of these queues a stage.
  void transfer(Lane& lane, const void* from, void* to, std::size_t bytes);
  ImageView send(Lane& lane, const ImageView& pinned, const MutableImageView& to);
  runtime::Planes grey_levels(Lane& lane, const ImageView& image);
  const double* gather_statistics(Lane& lane, const ImageView& flow);
  ImageView quantise(Lane& lane, const ImageView& flow, const double* statistics);
  ImageView fetch(Lane& lane, const ImageView& image);

  Station& station_;
  const Settings& settings_;
  int worker_;
  Image frame_;
  ImageFormat resized_;
  std::vector<BlockPool::Block> borrowed_;
  runtime::Fence unfinished_;
};

}  // namespace haliflow::extract

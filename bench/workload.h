#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "bench/cases.h"
#include "bench/peer.h"

namespace haliflow::bench {

/// An array operation's calls rotate among sets of images, so that large ones are in no cache.
inline constexpr int kArraySets = 8;

/// A case on its device, with a solver, a stream and images that it shares with nothing.
class Workload {
 public:
  Workload(const Workload&) = delete;
  virtual ~Workload() = default;

  /// Computes the first result, and waits for it.
  virtual void start();
  /// Throws unless that result is right. It comes after `start`, and before the calls below.
  virtual void verify() = 0;

  /// Queues a call of the public API. `call` counts those since the last wait.
  virtual void enqueue(int call) = 0;
  void wait() const { stream_.synchronize(device_); }

  /// Before and after this many calls, so that a call that does nothing, or is wrong, throws.
  virtual void spoil(int /*calls*/) {}
  virtual void check(int /*calls*/) {}

  /// The images of the first call. The inputs include any output that it reads.
  virtual Arrays first_arrays() const = 0;
  /// The result that has ground truth.
  virtual Image scored_result() const { return {first_arrays().out[0], Location::host()}; }

  virtual std::size_t workspace_bytes() const = 0;
  virtual std::optional<PeerCall> counterpart(Peer& peer) const;

 protected:
  /// The case must outlive it.
  Workload(const Case& timed, Device device, std::vector<Image> images);

  /// A new image that the workload owns, unaligned if the case is.
  MutableImageView make(const ImageFormat& format, Location location);
  std::vector<ImageView> upload_images();
  /// How many of the last rows of a result are checked.
  int checked_rows(const ImageView& result) const;

  const Case& case_;
  const Device device_;
  const Stream stream_;
  const std::vector<Image> images_;

 private:
  std::vector<Image> owned_;
};

inline MutableImageView last_rows(const MutableImageView& image, int rows) {
  return image.crop(0, image.height() - rows, image.width(), rows);
}

/// It can have `calls` in flight. `images` are the case's.
std::unique_ptr<Workload> make_workload(const Case& timed, const Device& device,
                                        const std::vector<Image>& images, int calls);

// Its kinds.
decltype(make_workload) make_pair_workload, make_clip_workload, make_array_workload;

}  // namespace haliflow::bench

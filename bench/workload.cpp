#include "bench/workload.h"

#include <algorithm>
#include <utility>

namespace haliflow::bench {

Workload::Workload(const Case& timed, Device device, std::vector<Image> images)
    : case_(timed), device_(std::move(device)), stream_(device_), images_(std::move(images)) {}

void Workload::start() {
  enqueue(0);
  wait();
}

std::optional<PeerCall> Workload::counterpart(Peer& peer) const {
  const bool is_8_bit = std::ranges::all_of(
      images_, [](const Image& image) { return image.type() == SampleType::u8; });
  return is_8_bit ? peer.solver_call(case_, images_) : std::nullopt;
}

MutableImageView Workload::make(const ImageFormat& format, Location location) {
  const int margin = case_.shape.is_unaligned ? 1 : 0;
  ImageFormat wider = format;
  wider.width += 3 * margin;
  return owned_.emplace_back(wider, location).crop(margin, 0, format.width, format.height);
}

std::vector<ImageView> Workload::upload_images() {
  std::vector<ImageView> views;
  for (const Image& image : images_) {
    const MutableImageView view = make(image.format(), device_.location());
    copy(image, view);
    views.push_back(view);
  }
  return views;
}

int Workload::checked_rows(const ImageView& result) const {
  return case_.is_swept ? std::min(128, result.height()) : result.height();
}

std::unique_ptr<Workload> make_workload(const Case& timed, const Device& device,
                                        const std::vector<Image>& images, int calls) {
  const auto make = timed.is_array()                                   ? make_array_workload
                    : std::holds_alternative<BtvL1Options>(timed.work) ? make_clip_workload
                                                                       : make_pair_workload;
  return make(timed, device, images, calls);
}

}  // namespace haliflow::bench

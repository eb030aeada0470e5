#include "src/array/checker.h"

#include <cstdint>
#include <string>

#include "src/overlap.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::array {

void Checker::check(const ImageView& view, std::string_view name) const {
  check_view(view, name);
  const bool is_on_device = view.location() == location_;
  if (is_on_device && location_.is_host()) {
    return;
  }
  const void*& known =
      reachable_[reinterpret_cast<std::uintptr_t>(view.data()) % reachable_.size()];
  if (!is_on_device || known != view.data()) {
    check_reach(view, name, device_);
    known = view.data();
  }
}

void Checker::check(const ImageView& view, std::string_view name, const ImageFormat& like,
                    SampleType type, int channels) const {
  check(view, name);
  if (view.width() != like.width || view.height() != like.height || view.type() != type ||
      channel_count(view.channels()) != channels) {
    refuse(name, to_string(view.format()),
           "must be " + std::to_string(like.width) + "x" + std::to_string(like.height) + " " +
               std::string(to_string(type)) + " with " + std::to_string(channels) +
               (channels == 1 ? " channel" : " channels"));
  }
}

void Checker::check_output(const MutableImageView& out, const ImageFormat& like, SampleType type,
                           int channels) const {
  check(out, "the output", like, type, channels);
  check_writable(out, "the output");
}

void Checker::check_like(const ImageView& view, std::string_view name,
                         const ImageView& like) const {
  check(view, name, like.format(), like.type(), channel_count(like.channels()));
}

void Checker::check_output(const MutableImageView& out, const ImageView& like,
                           const Mask& mask) const {
  check_output(out, like.format(), out.type(), channel_count(like.channels()));
  check_overlap(out, like);
  check_mask(mask, out);
  if (mask) {
    check_overlap(out, *mask);
  }
}

void Checker::check_mask(const Mask& mask, const ImageView& like) const {
  if (mask) {
    check(*mask, "the mask", like.format(), SampleType::u8, 1);
  }
}

}  // namespace haliflow::array

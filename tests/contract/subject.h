// Every method behind one face, for the rules that they all keep.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "tests/support/images.h"
#include "tests/support/methods.h"

namespace haliflow::test {

inline constexpr std::array kSubjects = {"tvl1",     "farneback", "brox", "stereo",
                                         "superres", "warp",      "mask", "arrays"};

/// A method with a solver of its own, which makes one image from two on one stream.
class Subject {
 public:
  /// Options that take every kind of step, but few of each. Variants from 0 up vary the presets.
  static constexpr int kQuick = -1;

  Subject(std::string method, Device device, Stream stream, int variant = kQuick);

  /// Two frames of a moving texture, or flows where the method takes those, on the device.
  std::array<Image, 2> inputs(ImageFormat format, int scene = 0) const;
  /// On the device, with each byte `filler`.
  Image blank_result(const ImageView& first, int filler = 0) const;

  void enqueue(const ImageView& first, const ImageView& second, const MutableImageView& result) {
    enqueue_(first, second, result);
  }
  void finish() const { stream_.synchronize(device_); }
  /// The result, on the host.
  Image compute(const std::array<Image, 2>& inputs, int filler = 0);

  const Stream& stream() const { return stream_; }

 private:
  std::string method_;
  Device device_;
  Stream stream_;
  int scale_ = 1;
  std::function<void(const ImageView&, const ImageView&, const MutableImageView&)> enqueue_;
};

/// A fixture whose tests run for each subject, on each device.
class SubjectTest : public MethodTest {
 protected:
  void SetUp() override;
  /// On a new stream.
  Subject make_subject(int variant = Subject::kQuick) const {
    return {method(), device(), Stream(device()), variant};
  }
};

}  // namespace haliflow::test

#define RUN_FOR_EACH_SUBJECT_ON(suite, ...) RUN_FOR_EACH_OF(suite, kSubjects, __VA_ARGS__)
#define RUN_FOR_EACH_SUBJECT(suite) RUN_FOR_EACH_SUBJECT_ON(suite, "cpu", "cuda")

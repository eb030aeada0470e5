// One call from Python: its arrays as views, and its results.
#pragma once

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "python/bindings/axes.h"
#include "python/bindings/exchange.h"
#include "src/lanes.h"

namespace haliflow::python {

/// What an argument must hold.
enum class Role {
  any,
  /// Of a type that the solvers take.
  solver_input,
  /// Likewise, and grey or colour.
  picture,
  flow,
  /// Of disparity or depth.
  map,
  /// Bytes or booleans.
  mask,
};

/// An argument's images, which have one format. It has none if it was None.
struct Images {
  const MutableImageView& operator[](int item) const { return views[item]; }
  std::optional<ImageView> if_given(int item) const {
    return views.empty() ? std::nullopt : std::optional<ImageView>(views[item]);
  }
  const ImageFormat& format() const { return views.front().format(); }
  ImageFormat format(SampleType type) const {
    return {format().width, format().height, type, format().channels};
  }
  /// Of one channel.
  ImageFormat plane(SampleType type) const { return {format().width, format().height, type}; }

  std::vector<MutableImageView> views;
  bool has_channel_axis = false;
};

struct Output : Images {
  nb::object array;
  /// Whether `array` is haliflow's own, and still has to become one of the caller's kind.
  bool needs_adoption = false;
};

/// What a call writes.
struct Wanted {
  ImageFormat format;
  /// Even for a single channel.
  bool has_channel_axis = false;
  /// Whether the caller's `out` may have another type.
  bool allows_any_type = false;
  /// By default, the batch's.
  std::optional<int> count = std::nullopt;
  const char* name = "out";
};

/// The first array that it reads sets the kind, place and axes of the results. It needs the GIL.
class Call : public Exchange {
 public:
  explicit Call(const Layout& layout, std::string_view channels = "rgb",
                Batching batching = Batching::optional);

  /// An array, or a list of them for a batch.
  Images read(nb::handle argument, const char* name, Role role);
  Images read_if_given(nb::handle argument, const char* name, Role role);
  /// An array that the call reads and writes.
  Output update(nb::handle argument, const char* name);
  /// `out`, or a new array if that is None.
  Output write(nb::handle out, const Wanted& wanted);
  /// `out` as a row of `count` doubles for each image.
  Output write_numbers(nb::handle out, int count);

  bool is_batched() const { return axes_.is_batched(); }
  /// In the stated order.
  Channels channels_of(int count) const;
  int count() const { return count_; }
  Batch batch_of(const Images& images) const { return {count_, images.format(), uses_host()}; }

  /// Valid after `run`.
  Array result(const Output& output) const;
  /// What `compute` gives for each item, or the list of them for a batch.
  template <typename Compute>
  Unchecked for_each(const Compute& compute) const {
    nb::list values;
    for (int item = 0; item < count_; ++item) {
      values.append(compute(item));
    }
    return nb::borrow<Unchecked>(is_batched() ? nb::object(values) : nb::object(values[0]));
  }

 private:
  Tensor import_output(nb::handle out, const char* name);
  void add_views(Images& images, const Tensor& tensor, const std::string& name, Role role,
                 bool is_listed);
  Output allocate(const Wanted& wanted, int count);
  void check_apart(const Images& output);

  Axes axes_;
  bool is_bgr_;
  int count_ = 0;
  /// The images of each argument so far.
  std::vector<std::vector<MutableImageView>> seen_;
};

}  // namespace haliflow::python

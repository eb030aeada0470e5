#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <thread>

#include "haliflow/array_ops.h"
#include "python/bindings/call.h"
#include "python/bindings/pool.h"
#include "src/rules.h"

namespace haliflow::python {

/// Python's ArrayOps works wherever its arrays are, so it has the library's for each stream.
class Ops {
 public:
  using Work = std::function<void(ArrayOps&, int item)>;

  explicit Ops(int threads) : threads_(threads), cpu_(Device::cpu(threads)) {}

  int threads() const { return threads_; }

  /// Calls `work` for each item, without the GIL.
  void run(Call& call, const Work& work);
  Array fill(Call& call, const Output& output, const Work& work) {
    run(call, work);
    return call.result(output);
  }

 private:
  struct Place {
    Location location;
    std::uintptr_t stream;
    std::thread::id thread;

    bool operator==(const Place&) const = default;
  };
  struct OnStream {
    Place place;
    nb::object stream_owner;
    ArrayOps ops;
  };

  int threads_;
  Device cpu_;
  Pool<OnStream> pool_;
};

/// An output of `like`'s axes, whose type is `dtype`, that of `out`, or else `usual`.
inline Wanted typed(const Images& like, nb::handle dtype, SampleType usual) {
  return {like.format(dtype.is_none() ? usual : sample_type_named(dtype)), like.has_channel_axis,
          dtype.is_none()};
}

/// `names` are in the enum's order.
template <typename Enum>
Enum one_of(std::initializer_list<std::string_view> names, std::string_view name,
            const char* field) {
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) {
    std::string rule = "must be one of";
    for (const std::string_view known : names) {
      rule.append(" ").append(known);
    }
    refuse(field, name, rule);
  }
  return static_cast<Enum>(found - names.begin());
}

void add_element_wise(nb::class_<Ops>& bound);
void add_filters(nb::class_<Ops>& bound);
void add_mixing(nb::class_<Ops>& bound);
void add_reductions(nb::class_<Ops>& bound);

}  // namespace haliflow::python

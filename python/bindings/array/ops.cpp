#include "python/bindings/array/ops.h"

#include "python/bindings/gil.h"
#include "python/bindings/module.h"
#include "python/bindings/solver.h"
#include "src/views.h"

namespace haliflow::python {

void Ops::run(Call& call, const Work& work) {
  const Stream& stream = call.stream();
  // This handle means another stream in each thread.
  constexpr std::uintptr_t kPerThreadStream = 2;
  const auto handle = reinterpret_cast<std::uintptr_t>(stream.handle());
  const Place place{call.location(), handle,
                    handle == kPerThreadStream ? std::this_thread::get_id() : std::thread::id()};
  const std::shared_ptr<OnStream> lent = pool_.lend(
      [&] {
        const Device device = place.location.is_host() ? cpu_ : device_at(place.location);
        return std::make_unique<OnStream>(
            OnStream{place, call.stream_owner(), ArrayOps(device, stream)});
      },
      [&](const OnStream& idle) { return idle.place == place; });
  Interruption interruption;
  call.run(lent->ops.device(), [&](const Stream& /*stream*/) {
    for (int item = 0; item < call.count(); ++item) {
      interruption.check();
      work(lent->ops, item);
    }
  });
}

void add_array_ops(nb::module_& module) {
  nb::class_<Ops> bound(
      module, "ArrayOps",
      "Operations on images of 1 to 4 channels, on the device that holds them.\n\n"
      "Integer results are rounded to even and saturated. Their type is `dtype`, that of `out`,\n"
      "or else the image's. `out` may be an input. A pixel counts, or is written, where `mask`\n"
      "is not 0. A call that gives numbers waits for them, and gives a list for a batch; with a\n"
      "float64 `out`, it leaves them there without a wait.");
  bound.def(nb::init<int>(), nb::kw_only(), "threads"_a = 0)
      .def("__reduce__", [](nb::pointer_and_handle<Ops> self) {
        nb::dict keywords;
        keywords["threads"] = self.p->threads();
        return nb::borrow<Unchecked>(rebuilt_from(self.h, keywords));
      });
  add_element_wise(bound);
  add_reductions(bound);
  add_mixing(bound);
  add_filters(bound);
}

}  // namespace haliflow::python

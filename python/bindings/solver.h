// What the classes that have a device share.
#pragma once

#include <nanobind/stl/string.h>

#include <memory>
#include <string>
#include <utility>

#include "python/bindings/call.h"
#include "python/bindings/gil.h"
#include "python/bindings/pool.h"

namespace haliflow::python {

struct DeviceChoice {
  /// `chosen` may be any object that prints as a device's name, such as a torch.device.
  DeviceChoice(nb::handle chosen, int most_threads)
      : name(nb::str(chosen).c_str()),
        threads(most_threads),
        device(Device::named(name, threads)) {}

  std::string name;
  int threads;
  Device device;
};

/// `Native` is the library's solver.
template <typename Native>
class Solver : public DeviceChoice {
 public:
  using Make = Lanes<Native>::Make;

  Solver(DeviceChoice choice, Make make)
      : DeviceChoice(std::move(choice)), make_(std::move(make)) {}

  std::shared_ptr<Lanes<Native>> lend() {
    return pool_.lend([&] { return std::make_unique<Lanes<Native>>(device, threads, make_); });
  }

  /// Calls `enqueue` with a solver and a Turn for each item.
  template <typename Enqueue>
  void run(Call& call, const Batch& batch, const Enqueue& enqueue) {
    const auto lanes = lend();
    Interruption interruption;
    call.run(device, [&](const Stream& stream) {
      lanes->run(batch, stream, [&](Native& solver, const Turn& turn) {
        interruption.check();
        enqueue(solver, turn);
      });
    });
  }

 private:
  Make make_;
  Pool<Lanes<Native>> pool_;
};

/// For `__reduce__`: a new object of the same type from these keyword arguments.
inline nb::tuple rebuilt_from(nb::handle self, const nb::dict& keywords) {
  return nb::make_tuple(nb::module_::import_("functools").attr("partial")(self.type(), **keywords),
                        nb::tuple());
}

/// Adds `device`, `options` and pickling. `keywords` gives an object's options.
template <typename Class, typename Keywords>
void add_description(Class& bound, const Keywords& keywords) {
  using Self = Class::Type;
  bound.def_prop_ro(
           "device", [](const Self& self) { return self.device.name(); }, "cpu or cuda:N.")
      .def_prop_ro(
          "options",
          [keywords](const Self& self) -> nb::typed<nb::dict, nb::str, Unchecked> {
            return keywords(self);
          },
          "The value of each option.")
      .def("__reduce__", [keywords](nb::pointer_and_handle<Self> self) {
        nb::dict all = keywords(*self.p);
        all["device"] = self.p->name;
        all["threads"] = self.p->threads;
        return nb::borrow<Unchecked>(rebuilt_from(self.h, all));
      });
}

}  // namespace haliflow::python

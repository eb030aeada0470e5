#include "python/bindings/module.h"

#include <nanobind/stl/string.h>
#include <nanobind/typing.h>

#include <array>

#include "haliflow/error.h"
#include "python/bindings/iterator.h"

namespace haliflow::python {
namespace {

void set_error(PyObject* type, const Error& error) {
  // Messages quote file names, which need not be UTF-8.
  PyErr_SetObject(type, nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InvalidArgument& error) {
    set_error(PyExc_ValueError, error);
  } catch (const FileError& error) {
    set_error(PyExc_OSError, error);
  } catch (const OutOfMemory& error) {
    set_error(PyExc_MemoryError, error);
  }
}

nb::typed<nb::dict, nb::str, nb::str> devices() {
  nb::dict found;
  for (const Device& device : Device::all()) {
    found[device.name().c_str()] = device.description();
  }
  return found;
}

void define(nb::module_& module) {
  nb::register_exception_translator(translate);
  // Threads and other libraries may rightly hold solvers and arrays when Python exits.
  nb::set_leak_warnings(false);
  module.attr("__version__") = HALIFLOW_VERSION;
  module.attr("Array") = nb::type_var("Array");
  module.def("devices", devices, "Describes the CPU and each usable GPU, by name.");
  const std::array<PyType_Slot, 3> collection = {
      {{Py_tp_traverse, reinterpret_cast<void*>(Iterator::traverse)},
       {Py_tp_clear, reinterpret_cast<void*>(Iterator::clear)},
       {0, nullptr}}};
  nb::class_<Iterator>(module, "_Iterator", nb::type_slots(collection.data()))
      .def("__iter__", [](nb::handle self) { return self; })
      .def("__next__", &Iterator::next);
  add_flow(module);
  add_stereo(module);
  add_superres(module);
  add_array_ops(module);
  add_reports(module);
  add_files(module);
  add_command(module);
}

}  // namespace
}  // namespace haliflow::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it
NB_MODULE(_native, module) {
  haliflow::python::define(module);
}
